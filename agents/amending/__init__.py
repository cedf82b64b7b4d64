"""Changes to an answered turn's typed request: its chips, drilling into a row, and what to ask next."""
