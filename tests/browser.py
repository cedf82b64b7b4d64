"""The browser that tests drive. The headless shell is the same engine with no windows, and far cheaper to start."""

import shutil

CHROMIUM = next(filter(None, map(shutil.which, ["chromium-headless-shell", "chromium", "chromium-browser"])), None)
