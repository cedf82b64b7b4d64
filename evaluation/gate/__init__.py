"""What stands between a candidate and the published release, and the way back."""
