"""ClickHouse's HTTP interface in front of chDB, which is the real engine without a server.

It runs as a process of its own, so that it can be restarted and its memory is not the client's. chDB has no accounts,
so a few are acted out: each is a profile of settings, which the engine itself then enforces.
"""

import base64
import re
import subprocess
import sys
import threading
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain
from urllib.parse import parse_qsl, urlsplit

PROFILES = {
    "default": {},
    "readonly1": {"readonly": 1},
    "readonly2": {"readonly": 2},
    "hasty": {"readonly": 2, "count_distinct_implementation": "uniq", "skip_unavailable_shards": 1},
    "may_not_kill": {},
    "prepared": {
        "join_use_nulls": 1,
        "aggregate_functions_null_for_empty": 1,
        "group_by_use_nulls": 1,
        "enable_extended_results_for_datetime_functions": 1,
        "intersect_default_mode": "DISTINCT",
        "except_default_mode": "DISTINCT",
        "readonly": 1,
    },
}
_NOT_SETTINGS = {"query", "database", "query_id", "session_id", "wait_end_of_query", "client_protocol_version"}


class ClickHouseFront:
    def __init__(self, folder, port=0):
        self._folder = folder
        self._port = port
        self.start()
        self.url = f"clickhouse://default@127.0.0.1:{self._port}/default"

    def start(self):
        command = [sys.executable, "-P", __file__, str(self._folder), str(self._port)]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._port = int(self._process.stdout.readline())

    def close(self):
        self._process.kill()
        self._process.communicate()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        options = dict(parse_qsl(urlsplit(self.path).query))
        sql = (options.get("query", "") + self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()).strip()
        credentials = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic ")).decode()
        user, _, password = (credentials or "default:").partition(":")
        with closing(self.server.connect()) as connection:
            try:
                if user not in PROFILES or password:
                    raise RuntimeError("Code: 516. DB::Exception: Authentication failed. (AUTHENTICATION_FAILED)")
                if user == "may_not_kill" and sql.startswith("KILL"):
                    raise RuntimeError("Code: 497. DB::Exception: Not enough privileges. (ACCESS_DENIED)")
                _prepare(connection, PROFILES[user], options)
                chunks = _run(connection, sql)
                first = next(chunks, b"")
            except RuntimeError as error:
                code = re.search(r"Code: (\d+)", str(error))
                self._reply(500, [str(error).encode()], {"X-ClickHouse-Exception-Code": code[1] if code else "0"})
            else:
                with closing(chunks):
                    self._reply(200, chain([first], chunks), {})

    do_GET = do_POST

    def _reply(self, status, chunks, headers):
        self.send_response(status)
        for name, value in {"Transfer-Encoding": "chunked", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        try:
            for chunk in filter(None, chunks):
                self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))
            self.wfile.write(b"0\r\n\r\n")
        except (RuntimeError, ConnectionError):
            self.close_connection = True  # like the server, which breaks off a reply that fails midway

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass


def _prepare(connection, profile, options):
    connection.query(f"USE `{options.get('database', 'default')}`")
    # chDB ignores query ids, so the id travels as the query's comment.
    own = {"log_comment": options.get("query_id", ""), **profile}
    for settings in (own, {name: value for name, value in options.items() if name not in _NOT_SETTINGS}):
        if settings:
            connection.query("SET " + ", ".join(f"{name} = '{value}'" for name, value in settings.items()))


def _run(connection, sql):
    sql = sql.replace("KILL QUERY WHERE query_id", "KILL QUERY WHERE Settings['log_comment']")
    sql, output = re.fullmatch(r"(.*?)(?:\s+FORMAT (\w+))?", sql, re.DOTALL).groups("TabSeparated")
    if output == "Native" and re.match(r"(SELECT|WITH)\b", sql, re.IGNORECASE):
        with closing(connection.send_query(sql, output)) as stream:
            yield from (chunk.bytes() for chunk in stream)
    else:
        yield connection.query(sql, output).bytes()


def serve(folder, port):
    import chdb

    with closing(chdb.connect(folder)):  # the engine stops with its last connection
        server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
        server.connect = lambda: chdb.connect(folder)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        print(server.server_port, flush=True)
        sys.stdin.read()  # until the tests end, however they end


if __name__ == "__main__":
    serve(sys.argv[1], int(sys.argv[2]))
