"""Answers that explain: why a figure changed, and the skills about calibers, lineage and impact. None needs a model."""
