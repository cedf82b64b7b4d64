"""Daily profiles of tables: `figures` works them out, `taking` reads the source, and `reading` minds access."""
