from argparse import ArgumentParser
from typing import Any

from askdata.bots.supervising import bot_processes
from askdata.management.base import HomeCommand
from askdata.management.scaling import how_many, require_shared_state, warn_if_short_of_connections
from askdata.monitoring.endpoints import serve_monitors
from askdata.monitoring.prometheus import counting
from askdata.server import listen
from askdata.worker import JOB_THREADS, work
from metadata.language import gettext as _


class Command(HomeCommand):
    help = "Run background jobs, the schedule and the bots, beside `serve --web-only`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--threads", type=how_many, default=JOB_THREADS, help="Jobs at a time. Default: %(default)s."
        )
        parser.add_argument("--metrics-port", type=int, help="Serve /healthz, /readyz and /prometheus on this port.")
        parser.add_argument("--host", default="127.0.0.1", help="The address for that port. Default: %(default)s.")

    @counting()
    def handle(self, *args: Any, threads: int, host: str, metrics_port: int | None, **options: Any) -> None:
        require_shared_state()
        warn_if_short_of_connections(2 * threads)  # each job has a second thread, for its lease
        if metrics_port is not None:
            serve_monitors(listener := listen(host, metrics_port))
            self.stdout.write(_("Monitoring is on port {port}").format(port=listener.getsockname()[1]))
        self.stdout.write(_("The worker is running."))
        self.stdout.flush()
        with bot_processes():
            work(threads=threads)
