from metrics.admin import datasets, glossary, metrics

__all__ = ["datasets", "glossary", "metrics"]
