"""Pending changes as values. A candidate is the published release plus the changes that were chosen for it."""

from evaluation.changes.authority import require_authority
from evaluation.changes.pending import pending_changes
from evaluation.changes.values import Change, apply_changes, changes_between

__all__ = ["Change", "apply_changes", "changes_between", "pending_changes", "require_authority"]
