"""Golden cases: their form, their files, and who may see them."""
