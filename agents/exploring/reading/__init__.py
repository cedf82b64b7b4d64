"""What a query means, worked out from its tree: which rows each figure is made of, and by what arithmetic."""
