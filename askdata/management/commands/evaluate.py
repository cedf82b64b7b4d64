from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from agents.releases.current import published as published_release
from askdata.management.base import HomeCommand
from evaluation.models import Run, RunKind, Verdict
from evaluation.publishing import with_pending
from evaluation.runs.reporting import describe, junit_xml, summary
from evaluation.runs.running import cases_for
from evaluation.runs.starting import finish_now, new_run, require_resumable
from metadata import jobs
from metadata.language import gettext as _
from metadata.problems import Refusal


class Command(HomeCommand):
    help = "Run the golden cases on the published release with its pending changes. A regression is a failure."

    def add_arguments(self, parser: ArgumentParser) -> None:
        which = parser.add_mutually_exclusive_group()
        which.add_argument("--published", action="store_true", help="Leave the pending changes out.")
        which.add_argument("--replay", action="store_true", help="Ask a sample of real questions again instead.")
        which.add_argument("--resume", type=int, metavar="RUN", help="Go on with a run that did not finish.")
        parser.add_argument("--junit", type=Path, metavar="FILE", help="Write the results as JUnit XML.")
        parser.add_argument("--strict", action="store_true", help="Fail unless there are cases and all of them pass.")
        parser.add_argument(
            "--repeats",
            type=int,
            choices=range(1, 10),
            default=3,
            metavar="N",
            help="Tries where a model fails a case.",
        )

    def handle(self, *args: Any, junit: Path | None, strict: bool, **options: Any) -> None:
        run, obstacle = self._run(**options), ""
        try:
            finish_now(run)
        except Refusal as refusal:
            obstacle = _("Run {number} could not finish. {cause}").format(number=run.pk, cause=refusal)
        results = list(run.results.select_related("source").defer("answers", "reference_rows"))
        for result in results:
            if result.verdict != Verdict.PASSED or result.is_flaky:
                line = describe(result)
                self.stdout.write(_("Regression: {result}").format(result=line) if result.is_regression else line)
        self.stdout.write(summary(run))
        if run.kind != RunKind.REPLAY and not cases_for(run.content).exists():
            self.stdout.write(_("No source with definitions has golden cases. Add some with load_cases."))
        if junit:
            self._write(junit, junit_xml(run, obstacle))
        if obstacle:
            raise CommandError(obstacle)
        if count := sum(result.is_regression for result in results):
            raise CommandError(_("Cases that got worse: {count}.").format(count=count))
        if strict and {result.verdict for result in results} != {Verdict.PASSED}:
            raise CommandError(_("Not every case passed."))

    def _run(self, *, published: bool, replay: bool, resume: int | None, repeats: int, **options: Any) -> Run:
        if resume is None:
            candidate = None if published or replay else with_pending(published_release().content)
            return new_run(RunKind.REPLAY if replay else RunKind.MANUAL, candidate, repeats=repeats)
        jobs.fail_abandoned()
        if not (run := Run.objects.exclude(kind=RunKind.GATE).filter(pk=resume).first()):
            raise CommandError(_("There is no run {number} that this command can resume.").format(number=resume))
        require_resumable(run)
        return run

    def _write(self, path: Path, content: bytes) -> None:
        try:
            path.expanduser().write_bytes(content)
        except OSError as error:
            message = _("The file {path} cannot be written: {reason}.")
            raise CommandError(message.format(path=path, reason=error.strerror)) from None
