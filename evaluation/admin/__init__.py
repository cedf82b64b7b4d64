from evaluation.admin import releases, review

__all__ = ["releases", "review"]
