"""What the doors cost, on the demo: `uv run python -m benchmarks.doors`.

An empty question is authenticated, parsed and refused, so it costs the door and nothing else. Django's own ASGI
handler is timed on the same request, in the same run.
"""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPResponse
from statistics import median

ASKDATA = [sys.executable, "-c", "from askdata.cli import main; main()"]
QUESTION = "上个月华东区各品类销售额前五"
USERS = 100


def call(port: int, path: str, body: object = None, **headers: str) -> tuple[HTTPResponse, bytes]:
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("POST" if body else "GET", path, json.dumps(body) if body else None, headers)
        reply = connection.getresponse()
        return reply, reply.read()


def report(name: str, work: Callable[[], object], runs: int = 200) -> None:
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        work()
        times.append((time.perf_counter() - began) * 1000)
    print(f"{name:<44} best {min(times):8.1f} ms   median {median(times):8.1f} ms")


@contextmanager
def serving(*command: str) -> Iterator[int]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([*command, "--port", str(port)], stdout=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                try:
                    call(port, "/healthz")
                    break
                except ConnectionError:
                    time.sleep(0.1)
            yield port
        finally:
            server.terminate()


def printed(*arguments: str) -> str:
    return subprocess.run([*ASKDATA, *arguments], capture_output=True, text=True, check=True).stdout.strip()


def measure() -> None:
    began = time.perf_counter()
    with serving(*ASKDATA, "demo") as port:
        print(f"The demo was ready after {time.perf_counter() - began:.1f} s")
        bearer = f"Bearer {printed('create_token', 'bench', '--superuser')}"

        def ask(question: str, port: int = port, **more: str) -> dict[str, str]:
            return json.loads(call(port, "/api/v1/ask", {"question": question, **more}, Authorization=bearer)[1])

        report("the first question", lambda: ask(QUESTION), runs=1)
        report("/healthz", lambda: call(port, "/healthz"))
        report("the door alone", lambda: ask(" "))
        stock = ("-m", "uvicorn", "--factory", "django.core.asgi:get_asgi_application", "--log-level", "error")
        with serving(sys.executable, *stock) as other:
            report("the door alone, on Django's ASGI handler", lambda: ask(" ", other))

        conversation = ask(QUESTION)["conversation"]
        report("a whole question", lambda: ask(QUESTION, conversation=conversation))
        signed_in = call(port, re.sub("^http://[^/]+", "", printed("sign_in_link", "bench")))[0]
        cookie = re.findall(r"askdata_session=\w+", signed_in.getheader("Set-Cookie", ""))[0]
        report("the page of those 200 turns", lambda: call(port, f"/c/{conversation}/", Cookie=cookie), runs=5)

        began = time.perf_counter()
        with ThreadPoolExecutor(USERS) as users:
            statuses = [answer.get("status") for answer in users.map(ask, [QUESTION] * 5 * USERS)]
        rate = len(statuses) / (time.perf_counter() - began)
        print(f"{USERS} at once: {statuses.count('answered')} of {len(statuses)} answered, {rate:.0f} a second")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(ASKDATA_HOME=home, ASKDATA_USER_RATE_LIMIT="0", DJANGO_SETTINGS_MODULE="askdata.settings")
        measure()
