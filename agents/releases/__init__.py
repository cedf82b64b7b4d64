"""The published release, and the values that it holds beside the definitions."""
