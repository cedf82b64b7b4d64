"""A source's definitions and access as one YAML file."""
