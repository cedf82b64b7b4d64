import os
import subprocess
import sys

PROGRAM = """
import sys
from askdata import cli
cli.run(["check"])
import askdata.asgi, agents.retrieval.vectors, metrics.reading.sounds
metrics.reading.sounds.syllables("银行")
sys.exit(sorted(name for name in ("psycopg", "pypinyin", "watchfiles") if sys.modules.get(name)) or 0)
"""


def test_an_embedded_server_loads_no_library_that_it_does_not_use(tmp_path):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ASKDATA_")}
    subprocess.run([sys.executable, "-c", PROGRAM], env=environment | {"ASKDATA_HOME": str(tmp_path)}, check=True)
