"""What decides whether a release may be published."""
