"""What numbers mean: definitions, reading questions about them, and compiling those to SQL."""
