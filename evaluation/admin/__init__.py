from evaluation.admin import cases, dashboard, decisions, releases, review, runs

__all__ = ["cases", "dashboard", "decisions", "releases", "review", "runs"]
