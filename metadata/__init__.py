"""Sources, what they hold, who may see it, and the one way to run SQL on them."""
