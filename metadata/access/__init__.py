"""Who may see which cells. Only `grants` knows Django."""
