from argparse import ArgumentParser
from typing import Any

from askdata.bots.supervising import bot_processes
from askdata.management.base import HomeCommand
from askdata.management.scaling import how_many, require_shared_state, warn_if_short_of_connections
from askdata.worker import JOB_THREADS, work
from metadata.language import gettext as _


class Command(HomeCommand):
    help = "Run background jobs, the schedule and the bots, beside `serve --web-only`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--threads", type=how_many, default=JOB_THREADS, help="Jobs at a time. Default: %(default)s."
        )

    def handle(self, *args: Any, threads: int, **options: Any) -> None:
        require_shared_state()
        warn_if_short_of_connections(2 * threads)  # each job has a second thread, for its lease
        self.stdout.write(_("The worker is running."))
        self.stdout.flush()
        with bot_processes():
            work(threads=threads)
