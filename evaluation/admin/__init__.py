from evaluation.admin import dashboard, releases, review, runs

__all__ = ["dashboard", "releases", "review", "runs"]
