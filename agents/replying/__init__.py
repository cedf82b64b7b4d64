"""Results, doubts and refusals in words."""
