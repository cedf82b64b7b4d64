"""The pages that bring data and definitions in: uploads, drafts from the schema, and imports."""
