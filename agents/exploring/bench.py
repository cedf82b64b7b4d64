"""What the steps of one exploration work with."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.utils.functional import cached_property

from agents.context import Question
from agents.desk import Desk
from agents.dispatching.recognition import SaidMeasure
from agents.exploring.aligning import align
from agents.exploring.expectations import Expectations
from agents.exploring.layout import Layout, layout_of
from agents.exploring.state import Task, WordReading
from agents.source_view import SourceView
from agents.tools import ToolContext
from metadata.access.policy import Policy
from metrics.query import Measure
from metrics.querying import context_for, model_of


@dataclass(frozen=True)
class Bench:
    task: Task
    view: SourceView
    desk: Desk

    @property
    def policy(self) -> Policy:
        return self.view.policy.for_free_sql

    @cached_property
    def layout(self) -> Layout:
        return layout_of(model_of(self.view.definitions, self.view.source))

    @cached_property
    def tools(self) -> ToolContext:
        return ToolContext(self.view.user, self.desk.release, self.view.today, self.desk.cancel, self.desk.gateway)

    @cached_property
    def expected(self) -> Expectations:
        return self._align(self.task)

    def expected_of(self, readings: Sequence[WordReading]) -> Expectations:
        """Where the model reads a word as a caliber, it is held to that caliber as if the reader had."""
        said, metrics = self.task.recognition, self.view.definitions.metric
        more = [
            SaidMeasure(f"{metric}:{caliber}", (Measure(metric=metric, caliber=caliber),))
            for metric, _colon, caliber in (use.rpartition(":") for each in readings for use in each.uses)
            if metric in metrics and all(choice.metric.name != metric for choice in self.expected.choices)
        ]
        if not more:
            return self.expected
        return self._align(replace(self.task, recognition=replace(said, measures=(*said.measures, *more))))

    def _align(self, task: Task) -> Expectations:
        view = self.view
        context = context_for(view.source, view.user, view.asker, view.today, self.desk.cancel)
        reading = view.reading_context(Question(text=task.question, decisions=task.decisions))
        return align(task, self.layout, replace(context, policy=self.policy), reading)
