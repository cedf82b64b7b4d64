"""People's CSV and Excel files: `files` gives rows of text, `sheets` finds the table in them, `inference` and
`spellings` type its columns, `warehouse` builds a DuckDB file, and `loading` makes that a source."""
