"""The product's own settings, in a throwaway home."""

import atexit
import os
import shutil
import tempfile

# A worker that is slow to end is killed, so its home lies inside the one that the main process removes.
_inside = os.environ.get("ASKDATA_HOME") if "PYTEST_XDIST_WORKER" in os.environ else None
os.environ["ASKDATA_HOME"] = tempfile.mkdtemp(prefix="askdata-tests-", dir=_inside)
os.environ["ASKDATA_USER_RATE_LIMIT"] = "0"
os.environ["ASKDATA_REDIS_URL"] = ""  # tests empty the cache
os.environ["ASKDATA_MODEL_URL"] = ""  # tests never call a developer's own model
atexit.register(shutil.rmtree, os.environ["ASKDATA_HOME"], ignore_errors=True)

from askdata.settings import *  # noqa: E402, F403

# A file, because threads share it as they do in a server.
EMBEDDED_DATABASE["TEST"] = {"NAME": ASKDATA_HOME / "test.sqlite3"}  # noqa: F405
EMBEDDED_DATABASE["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # finds a file when asked for it; otherwise each test's client would scan them all
