"""What the asker may read of the definitions. The guard has the last word; this gives earlier, plainer reasons."""

from metadata.access.policy import Policy
from metadata.language import gettext as _
from metadata.problems import Refusal
from metrics.compiler.calculations import Leaf
from metrics.compiler.expressions.fragments import Fragment
from metrics.compiler.model import SemanticModel


class Visibility:
    def __init__(self, model: SemanticModel, policy: Policy) -> None:
        self._model, self._policy = model, policy

    def can_show(self, fragment: Fragment) -> bool:
        return all(self._policy.can_read(table, column) for table, column in self._columns(fragment))

    def is_clear(self, fragment: Fragment) -> bool:
        """Whether it can be shown and has no mask, so that it can also be sorted, grouped and filtered on."""
        return self.can_show(fragment) and not any(self._policy.is_masked(*pair) for pair in self._columns(fragment))

    def can_list(self, dataset: str, dimension: str) -> bool:
        """Whether the dimension is within reach and can be shown, and each table on the way to it can be joined."""
        try:
            fragment = self._model.place(dataset, dimension)
            return self.can_show(fragment) and all(map(self.is_clear, self._join_columns(dataset, fragment)))
        except Refusal:
            return False

    def can_split(self, dataset: str, dimension: str) -> bool:
        return self.can_list(dataset, dimension) and self.is_clear(self._model.place(dataset, dimension))

    def limits_rows(self, dataset: str) -> bool:
        return self._policy.limits_rows(self._model.table(dataset).full_name)

    def require_leaf(self, leaf: Leaf) -> None:
        table = self._model.table(leaf.dataset).full_name
        if not self._policy.can_read(table):
            raise self._denied(table, leaf.label)
        for fragment in leaf.fragments:
            self._require(fragment, leaf.label)

    def require_dimension(self, dataset: str, dimension: str) -> None:
        """For a dimension that is grouped or filtered on."""
        self._require(self._model.place(dataset, dimension), self._model.dimension(dimension).label)

    def _require(self, fragment: Fragment, label: str) -> None:
        for table, column in self._columns(fragment):
            if not self._policy.can_read(table, column):
                raise self._denied(table, label)
            if self._policy.is_masked(table, column):
                message = _("{name} reads a column that is masked for you, which can only be displayed.")
                raise self._policy.refusal(table, message.format(name=label))

    def _denied(self, table: str, label: str) -> Refusal:
        if self._policy.is_closed(table):
            message = _("{name} reads a table that is closed until an owner repairs its access rules.")
        else:
            message = _("{name} reads data that you have no access to.")
        return self._policy.refusal(table, message.format(name=label))

    def _columns(self, fragment: Fragment) -> list[tuple[str, str]]:
        if self._policy.is_unrestricted:
            return []
        return [(self._model.table(dataset).full_name, column.name) for dataset, column in fragment.columns]

    def _join_columns(self, dataset: str, fragment: Fragment) -> list[Fragment]:
        steps = [step for owner, _column in fragment.columns for step in self._model.path(dataset, owner)]
        ends = [(step.origin, name) for step in steps for name in step.join.columns]
        ends += [(step.join.to, name) for step in steps for name in step.join.columns.values()]
        return [self._model.stored(*end) for end in ends]
