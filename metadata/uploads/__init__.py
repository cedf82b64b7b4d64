"""People's CSV and Excel files: `files` gives rows of text, `sheets` finds the table in them, `inference` and
`converting` type its cells, `warehouse` builds a DuckDB file, and `loading` makes that a source."""
