import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from types import SimpleNamespace

import pytest

# The package pauses, to give the other thread every chance of getting into the submodule ahead of it.
PACKAGE = """
import time, cues
cues.begun.set()
if cues.overtaken.wait(0.3):
    time.sleep(0.1)
from .meters import Counter
"""
SUBMODULE = """
import cues
cues.overtaken.set()
from . import values
Counter = "whole"
"""


@pytest.mark.parametrize("name", ["late", "outer.late"])
def test_two_threads_may_enter_a_package_at_different_places(tmp_path, monkeypatch, name):
    (folder := tmp_path.joinpath(*name.split("."))).mkdir(parents=True)
    for module, code in {"__init__": PACKAGE, "meters": SUBMODULE, "values": ""}.items():
        (folder / f"{module}.py").write_text(code)
    cues = SimpleNamespace(begun=threading.Event(), overtaken=threading.Event())
    monkeypatch.setitem(sys.modules, "cues", cues)
    monkeypatch.syspath_prepend(tmp_path)

    with ThreadPoolExecutor(1) as pool:
        package = pool.submit(import_module, name)
        assert cues.begun.wait(60)
        assert import_module(f"{name}.meters").Counter == package.result().Counter == "whole"
