"""Definitions drafted from a schema. Names suggest and the data decides; what stays in doubt is left out."""
