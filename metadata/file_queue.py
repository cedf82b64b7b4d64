"""The embedded job queue: Kombu's transport over a folder, with no file that can be read before it is whole.

Kombu writes messages and bindings in place. A worker that finds one still empty ends, and its running jobs with it.
"""

import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps


class _Channel(filesystem.Channel):
    supports_fanout = False  # so bindings stay in memory; every process declares the same ones

    def get_table(self, exchange: str) -> Any:
        return super(filesystem.Channel, self).get_table(exchange)

    def _put(self, queue: str, payload: dict[str, Any], **_options: Any) -> None:  # type: ignore[override]
        draft = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4()}")  # they are taken in the order of names
        draft.write_text(dumps(payload), encoding="utf-8")
        draft.rename(f"{draft}.{queue}.msg")


class Transport(filesystem.Transport):
    Channel = _Channel
