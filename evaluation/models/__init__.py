from evaluation.models.cases import GoldenCase
from evaluation.models.runs import Decision, Result, Run, RunKind, RunStatus, Verdict

__all__ = ["Decision", "GoldenCase", "Result", "Run", "RunKind", "RunStatus", "Verdict"]
