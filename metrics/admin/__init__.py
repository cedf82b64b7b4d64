from metrics.admin import access, datasets, glossary, metrics

__all__ = ["access", "datasets", "glossary", "metrics"]
