"""One module for each engine, named after it, whose `SESSION` is its kind of Session."""
