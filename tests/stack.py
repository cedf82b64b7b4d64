"""AskData as real processes, on a PostgreSQL and a Valkey that no other test uses.

    def test_a_restart(stack):  # one stack for each test module, with the shop published
        web, worker = stack.web(), stack.worker()
        stack.servers("restart", "valkey")
        assert web.ask("revenue in April 2026")["rows"] == [[255]]
        web.kill()

Each process has a home of its own, as on another machine, unless it is given ASKDATA_HOME. A process lasts until it is
killed or the module ends. `stack.python(code)` runs code in one more process, where Django is set up.
"""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2
import psycopg
import pytest

from tests.shop import BUNDLE, DATA, TODAY, Shop

ROOT = Path(__file__).parent.parent
KEYS = {"ASKDATA_SECRET_KEY": "signs-the-sessions-of-a-test-" * 2, "ASKDATA_ENCRYPTION_KEY": "encrypts-for-a-test-" * 3}
MAIN = "from askdata.cli import main; main()"
# Runs each line of its input, which is code as a JSON string, and prints the value of the code's last expression.
CONSOLE = """
import ast, json, sys, traceback, django
django.setup()
from django.db import close_old_connections
names, replies, sys.stdout = {}, sys.stdout, sys.stderr
for line in sys.stdin:
    try:
        close_old_connections()
        code = ast.parse(json.loads(line))
        last = code.body.pop().value if isinstance(code.body[-1], ast.Expr) else ast.Constant(None)
        exec(compile(code, "test", "exec"), names)
        reply = {"value": eval(ast.unparse(last), names)}
    except Exception:
        reply = {"error": traceback.format_exc()}
    print(json.dumps(reply, default=str), file=replies, flush=True)
"""


def eventually(look, seconds=90):
    """The first true value that `look` gives."""
    deadline = time.monotonic() + seconds
    while not (seen := look()):
        assert time.monotonic() < deadline, f"still {seen!r} after {seconds} s"
        time.sleep(0.05)
    return seen


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """What went wrong is often in a process's output, and CI keeps no files."""
    report = yield
    if report.failed:
        for process in Process.started[-4:]:
            lines = process.printed.splitlines()[-30:]
            report.sections.append((f"{process.log.name}, exit status {process.popen.poll()}", "\n".join(lines)))
    return report


class Process:
    started = []  # by the stacks that are open

    def __init__(self, command, environment, log, token):
        self.log, self.token = log, token
        with log.open("w") as out:
            self.popen = subprocess.Popen(
                command, env=environment, stdin=subprocess.DEVNULL, stdout=out, stderr=out, start_new_session=True
            )

    @property
    def printed(self):
        return self.log.read_text()

    def wait_for(self, text):
        """The line in which the process prints this text."""

        def look():
            has_ended = self.popen.poll() is not None
            line = next((line for line in self.printed.splitlines() if text in line), None)
            assert line or not has_ended, self.printed
            return line

        return eventually(look)

    def kill(self, how=signal.SIGKILL):
        self.popen.send_signal(how)
        return self.popen.wait(60)

    @property
    def url(self):
        """Waits until the process is ready, so that several can start side by side."""
        return self.wait_for("AskData is ready at").split()[-1]

    def call(self, name, body=None, *, token=None):
        """POST to /api/v1/NAME, or GET with no body; as the superuser `admin`, unless a token is given."""
        method, headers = "GET" if body is None else "POST", {"Authorization": f"Bearer {token or self.token}"}
        address = f"{self.url}/api/v1/{name}"
        return httpx2.request(method, address, json=body, headers=headers, timeout=90, trust_env=False, verify=False)

    def ask(self, question, *, token=None, **more):
        return self.call("ask", {"question": question, "today": TODAY.isoformat(), **more}, token=token).json()


class Stack(ExitStack):
    def __init__(self, folder, **variables):
        super().__init__()
        self.folder, self.shop, self.token, self._numbers = folder, Shop(folder), "", count(1)
        # Not under `folder`, which the servers' own user cannot enter.
        self._data = self.enter_context(TemporaryDirectory())
        Path(self._data).chmod(0o755)
        self.variables = KEYS | {"ASKDATA_USER_RATE_LIMIT": "0", "DJANGO_SETTINGS_MODULE": "askdata.settings"}
        self.variables |= variables

    def open(self):
        self.callback(self.servers, "stop")
        self.servers("start")
        urls = dict(line.removeprefix("export ").split("=", 1) for line in self.servers("env").splitlines())
        self.variables["ASKDATA_DATABASE_URL"] = self.database_url = urls["ASKDATA_TEST_POSTGRESQL_URL"]
        self.variables["ASKDATA_REDIS_URL"] = self.redis_url = urls["ASKDATA_TEST_REDIS_URL"]
        self.open_console()

    def open_console(self):
        """Without `open`, and with an ASKDATA_HOME, this is an embedded installation."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self._console = self.enter_context(
            subprocess.Popen([sys.executable, "-c", CONSOLE], env=self.environment(), cwd=ROOT, **pipes)
        )
        self.callback(self._console.kill)
        self.token = self.new_token("admin", "--superuser")

    def add_shop(self):
        self.shop.run(DATA)
        self.command("add_source", "shop", self.shop.url)
        self.publish(BUNDLE)

    def servers(self, action, *names):
        """`start`, `stop` or `restart` postgresql, valkey or both. They keep their ports, and PostgreSQL its data."""
        command = [ROOT / "scripts/servers", action, *(names or ("postgresql", "valkey"))]
        return subprocess.check_output(command, env=os.environ | {"ASKDATA_SERVERS_DATA": self._data}, text=True)

    def environment(self, **variables):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("ASKDATA_")}
        home = {"ASKDATA_HOME": str(self.folder / f"home-{next(self._numbers)}")}
        return inherited | home | self.variables | variables

    def start(self, *arguments, before="", **variables):
        """Start `askdata ARGUMENTS`. The code in `before` runs first, to shorten a lease for instance."""
        setup = f"import django; django.setup()\n{before}\n" if before else ""
        command, log = [sys.executable, "-c", setup + MAIN, *arguments], self.folder / f"{next(self._numbers)}.log"
        process = Process(command, self.environment(**variables), log, self.token)
        Process.started.append(process)
        self.callback(Process.started.remove, process)
        self.callback(process.kill)
        return process

    def web(self, *arguments, **options):
        return self.start("serve", "--port", "0", "--web-only", *arguments, **options)

    def worker(self, *arguments, **options):
        return self.start("worker", *arguments, **options)

    def python(self, code):
        """The value of the code's last expression, by way of JSON. Names last from one call to the next."""
        print(json.dumps(code), file=self._console.stdin, flush=True)
        reply = json.loads(self._console.stdout.readline())
        assert "error" not in reply, reply["error"]
        return reply["value"]

    def command(self, *arguments):
        """What `askdata ARGUMENTS` prints. It costs no new process."""
        return self.python(
            "import io; from django.core.management import call_command\n"
            f"call_command(*{list(map(str, arguments))!r}, stdout=(out := io.StringIO()), stderr=io.StringIO())\n"
            "out.getvalue()"
        )

    def new_token(self, user, *options):
        return self.command("create_token", user, *options).split()[-1]

    def publish(self, bundle):
        (path := self.folder / "bundle.yaml").write_text(bundle)
        return self.command("load_bundle", path, "--publish")

    def sql(self, statement, *values):
        """Rows from AskData's own database."""
        with psycopg.connect(self.database_url, autocommit=True) as connection:
            cursor = connection.execute(statement, values or None)
            with suppress(psycopg.ProgrammingError):  # the statement gives no rows
                return cursor.fetchall()


@contextmanager
def open_stack(folder, **variables):
    if "ASKDATA_SERVERS_PREFIX" not in os.environ:
        pytest.skip("ASKDATA_SERVERS_PREFIX is not set; scripts/servers installs the servers")
    with Stack(folder, **variables) as stack:
        stack.open()
        yield stack


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with open_stack(tmp_path_factory.mktemp("stack")) as opened:
        opened.add_shop()
        yield opened
