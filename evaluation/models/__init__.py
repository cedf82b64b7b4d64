from evaluation.models.cases import GoldenCase
from evaluation.models.dashboard import Dashboard
from evaluation.models.runs import Decision, Result, Run, RunKind, RunStatus, Verdict

__all__ = ["Dashboard", "Decision", "GoldenCase", "Result", "Run", "RunKind", "RunStatus", "Verdict"]
