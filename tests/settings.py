"""The product's own settings, in a throwaway home."""

import atexit
import os
import shutil
import tempfile

os.environ["ASKDATA_HOME"] = tempfile.mkdtemp(prefix="askdata-tests-")
os.environ["ASKDATA_USER_RATE_LIMIT"] = "0"
os.environ["ASKDATA_MODEL_URL"] = ""  # tests never call a developer's own model
atexit.register(shutil.rmtree, os.environ["ASKDATA_HOME"], ignore_errors=True)

from askdata.settings import *  # noqa: E402, F403

# A file, because threads share it as they do in a server.
EMBEDDED_DATABASE["TEST"] = {"NAME": ASKDATA_HOME / "test.sqlite3"}  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
