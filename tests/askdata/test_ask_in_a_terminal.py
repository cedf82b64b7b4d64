"""`askdata ask` as a process of its own, on a pseudo-terminal."""

import os
import select
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.shop import BUNDLE, DATA, Shop

pty = pytest.importorskip("pty", reason="this system has no pseudo-terminals")

UP, LINE_START, CTRL_C, CTRL_D = "\x1b[A", "\x01", "\x03", "\x04"
PROMPT = "\x1b[?2004h"  # a line editor turns bracketed paste on when it starts to read
PROGRAM = """
import os, signal
from askdata.cli import run
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it ignored
os.login_tty(os.dup(0))
run(["add_source", "shop", {url!r}])
run(["load_bundle", "bundle.yaml", "--publish"])
run(["ask", "--today", "2026-05-13"])
"""
ENDLESS = f"""
ALTER TABLE orders RENAME TO kept;
CREATE VIEW orders AS SELECT a.* FROM kept a, {", ".join(f"kept k{n}" for n in range(12))};
"""


class Terminal:
    def __init__(self, descriptor):
        self.descriptor = descriptor

    def press(self, keys, until=PROMPT):
        os.write(self.descriptor, keys.encode())
        shown = b""
        with suppress(OSError):  # the program has ended
            while until.encode() not in shown and select.select([self.descriptor], [], [], 90)[0]:
                shown += os.read(self.descriptor, 1)
        if until.encode() not in shown:
            pytest.fail(shown.decode(errors="replace"))
        return shown.decode()


def test_a_conversation(tmp_path):
    shop = Shop(tmp_path)
    shop.run(DATA)
    (tmp_path / "bundle.yaml").write_text(BUNDLE, encoding="utf-8")
    variables = {name: value for name, value in os.environ.items() if not name.startswith("ASKDATA_")}
    variables |= {"ASKDATA_HOME": str(tmp_path / "home"), "TERM": "xterm", "LC_ALL": "C.UTF-8"}
    variables["PROMPT_TOOLKIT_NO_CPR"] = "1"  # nothing here answers where the cursor is
    ours, theirs = pty.openpty()
    command = [sys.executable, "-c", PROGRAM.format(url=shop.url)]
    with subprocess.Popen(command, stdin=theirs, cwd=tmp_path, env=variables) as process:
        os.close(theirs)
        try:
            press = Terminal(ours).press
            assert "/help" in press("")
            assert "255" in press("revenue last month\r")
            assert "200" in press("那华东呢\r")
            assert "SELECT" in press("/sql\r")
            press("/new\r")
            assert "2. " in press("active customers\r")
            assert "Customers with any order." in press("2\r")
            press("/new\r")
            press("never mind" + CTRL_C)
            assert "615" in press("revenue\r")
            assert "185" in press(f"{UP}{LINE_START}South \r")

            shop.run(ENDLESS)
            press("orders in 2025\r", until="Ctrl-C stops")
            assert "cancelled" in press(CTRL_C)
            assert "Lakeside" in press("store count by store\r")
            os.write(ours, CTRL_D.encode())
            assert process.wait(60) == 0
        finally:
            process.kill()
            os.close(ours)
