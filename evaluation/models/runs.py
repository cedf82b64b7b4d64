"""Runs, the result of each case in them, and what leads decided."""

from functools import cached_property

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from agents.answers import Answer
from agents.models import Release
from agents.releases.current import Content
from evaluation.models.cases import GoldenCase
from metadata.language import current_language
from metadata.models import Job, JobStatus, Source


class RunKind(models.TextChoices):
    GATE = "gate", _("Before publishing")
    MANUAL = "manual", _("On request")
    NIGHTLY = "nightly", _("Nightly")
    # Of the published release, to learn what passed before. It may hold only some of the cases.
    BASELINE = "baseline", _("For comparison")
    REPLAY = "replay", _("Replay of real questions")


PARTIAL_KINDS = (RunKind.BASELINE, RunKind.REPLAY)  # runs that do not measure a release by all its cases


class RunStatus(models.TextChoices):
    QUEUED = "queued", _("Queued")
    RUNNING = "running", _("Running")
    CANCELLED = "cancelled", _("Cancelled")
    STOPPED = "stopped", _("Could not finish")
    FINISHED = "finished", _("Finished")
    BLOCKED = "blocked", _("Blocked")
    PUBLISHED = "published", _("Published")


INTERRUPTED = (RunStatus.CANCELLED, RunStatus.STOPPED)


class Verdict(models.TextChoices):
    PASSED = "passed", _("Passed")
    WRONG = "wrong", _("Wrong")
    DECLINED = "declined", _("Declined")  # or asked back, where an answer was expected
    FAILED = "failed", _("Failed")  # a fault, such as a time-out
    BROKEN = "broken", _("Broken case")
    CHANGED = "changed", _("Changed")  # only in a replay, where nobody has said what is right


class Run(models.Model):
    kind = models.CharField(_("kind"), max_length=10, choices=RunKind.choices)
    # A copy of the candidate, so that later edits change nothing. Null in a run of the published release.
    candidate = models.JSONField(null=True)
    digest = models.CharField(max_length=64, db_index=True)  # of the content that it runs on
    base = models.PositiveIntegerField(null=True)  # the release that was published when it began
    # The release that it is evidence for: the one that it ran on, or the one that it led to.
    release = models.PositiveIntegerField(_("release"), null=True, db_index=True)
    grants = models.JSONField(default=dict)  # by source, the access that a bundle would bring
    is_from_bundle = models.BooleanField(default=False)  # then only `load_bundle` can publish it
    baseline = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")  # the run to set it beside
    repeats = models.PositiveSmallIntegerField(_("tries of a case that a model got wrong"), default=3)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")  # the latest to work on it
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name=_("started by")
    )
    note = models.TextField(_("note"), blank=True)
    language = models.CharField(max_length=2, default=current_language)  # of its reasons and messages
    started_at = models.DateTimeField(_("started"), default=timezone.now)
    finished_at = models.DateTimeField(_("finished"), null=True)  # set once every case has its result
    is_cancelled = models.BooleanField(default=False)

    class Meta:
        ordering = ["-pk"]
        default_permissions = ["view", "add"]
        verbose_name = _("evaluation run")
        verbose_name_plural = _("evaluation runs")

    def __str__(self) -> str:
        return gettext("Run {number}").format(number=self.pk)

    def get_absolute_url(self) -> str:
        return reverse("admin:evaluation_run_change", args=[self.pk])

    @cached_property
    def content(self) -> Content:
        of_release = Release.objects.filter(number=self.base or 0).values_list("content", flat=True)
        return Content.model_validate((of_release.first() or {}) if self.candidate is None else self.candidate)

    @property
    def regressions(self) -> "models.QuerySet[Result]":
        """Those that were accepted drop out once the run has published."""
        return self.results.filter(is_regression=True, accepted_digest="")

    @property
    def status(self) -> RunStatus:
        if self.kind == RunKind.GATE and self.release:
            return RunStatus.PUBLISHED
        if self.job and not self.job.is_finished:
            return RunStatus.QUEUED if self.job.status == JobStatus.QUEUED else RunStatus.RUNNING
        # A gate that nothing holds back has not finished until it has published.
        if not self.finished_at or (self.kind == RunKind.GATE and not self.regressions.exists()):
            return RunStatus.CANCELLED if self.is_cancelled else RunStatus.STOPPED
        return RunStatus.BLOCKED if self.kind == RunKind.GATE else RunStatus.FINISHED


class Result(models.Model):
    """One case in one run. Ask `evaluation.cases.visibility` before showing `asked`, `answers` or the reference."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="results")
    source = models.ForeignKey(Source, models.CASCADE, related_name="+", verbose_name=_("source"))
    case = models.ForeignKey(GoldenCase, models.SET_NULL, null=True, related_name="results")
    key = models.CharField(_("case id"), max_length=150)
    digest = models.CharField(max_length=32)  # the case's, as it was
    asked = models.JSONField(default=list)  # the questions
    tags = models.JSONField(_("tags"), default=list)  # with the case's kind
    verdict = models.CharField(_("verdict"), max_length=10, choices=Verdict.choices)
    reason = models.TextField(_("reason"), blank=True)  # quotes no data
    before = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")  # on the published release
    is_regression = models.BooleanField(_("got worse"), default=False)
    # Where a lead accepted it: the `Case` that it replaced, and the new one's digest, for a rollback to undo.
    replaced_case = models.JSONField(null=True)
    accepted_digest = models.CharField(max_length=32, blank=True)

    # The four scores. Null is absent, never a pass.
    intent = models.BooleanField(_("intent"), null=True)
    result = models.BooleanField(_("SQL and result"), null=True)
    faithfulness = models.BooleanField(_("faithfulness of the text"), null=True)
    multi_turn = models.BooleanField(_("multi-turn behaviour"), null=True)
    judged = models.JSONField(default=dict)  # the scores that a judge model gave, each with its remark
    is_exact = models.BooleanField(default=True)  # false where floats were compared

    answers = models.JSONField(default=list)  # an `Answer` for each turn
    reference_sql = models.TextField(_("reference SQL"), blank=True)  # as it ran
    reference_rows = models.JSONField(null=True)
    reference_error = models.TextField(blank=True)
    access = models.CharField(max_length=64, blank=True)  # the fingerprint of the asker's access
    reference_access = models.CharField(max_length=64, blank=True)  # and of the reference's, if it has one
    used = models.JSONField(default=list)  # see `evaluation.runs.usage`

    rung = models.PositiveSmallIntegerField(_("rung"), default=5)
    trace_id = models.CharField(_("trace id"), max_length=32, blank=True)  # of the last turn
    tries = models.PositiveSmallIntegerField(_("tries"), default=1)
    passes = models.PositiveSmallIntegerField(_("passes"), default=0)
    milliseconds = models.PositiveIntegerField(_("time (ms)"), default=0)  # of the last turn
    model_calls = models.PositiveIntegerField(_("model calls"), default=0)  # of all turns, like the next two
    tokens = models.PositiveBigIntegerField(_("tokens"), default=0)
    cost = models.DecimalField(_("cost"), max_digits=20, decimal_places=10, default=0)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["run", "source", "key"], name="one_result_a_case")]
        default_permissions = ["view"]
        verbose_name = _("result of a case")
        verbose_name_plural = _("results of cases")

    def __str__(self) -> str:
        return self.key

    @cached_property
    def answer(self) -> Answer | None:
        return Answer.model_validate(self.answers[-1]) if self.answers else None

    @property
    def full_key(self) -> str:
        """A case's id is unique only in its source."""
        return f"{self.source.name}/{self.key}"

    @property
    def is_flaky(self) -> bool:
        return 0 < self.passes < self.tries

    def is_worse_than(self, before: "Result") -> bool:
        """Of a result that is no pass. A wrong answer is worse than none."""
        has_turned_wrong = self.verdict == Verdict.WRONG and before.verdict in (Verdict.DECLINED, Verdict.FAILED)
        return before.verdict == Verdict.PASSED or bool(before.result and not self.result) or has_turned_wrong


class Decision(models.Model):
    """What someone decided in spite of the gate, or without it."""

    class Kind(models.TextChoices):
        ACCEPT = "accept", _("Accepted as intended")
        OVERRIDE = "override", _("Overrode the gate")
        ROLLBACK = "rollback", _("Rolled back")

    kind = models.CharField(_("decision"), max_length=10, choices=Kind.choices)
    run = models.ForeignKey(Run, models.PROTECT, null=True, related_name="decisions", verbose_name=_("evaluation run"))
    cases = models.JSONField(_("golden cases"), default=list)  # their ids
    reason = models.TextField(_("reason"), blank=True)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name=_("decided by")
    )
    at = models.DateTimeField(_("time"), default=timezone.now)
    release = models.PositiveIntegerField(_("release"), null=True)  # null unless it led to one
    restored = models.PositiveIntegerField(null=True)  # the release that a rollback copied

    class Meta:
        ordering = ["-pk"]
        default_permissions = ["view"]
        verbose_name = _("release decision")
        verbose_name_plural = _("release decisions")

    def __str__(self) -> str:
        return self.get_kind_display()
