"""The Celery application. It lies this low because every package queues work; the tasks are in `askdata.tasks`."""

import logging

from celery import Celery
from django.conf import settings
from kombu.exceptions import OperationalError

from metadata.shared import TIME_LIMITS

logger = logging.getLogger(__name__)

MAIN_QUEUE, REPLY_QUEUE = "celery", "replies"

app = Celery("askdata")
# A job's row holds its state and its outcome, so Celery only carries ids.
app.conf.update(task_ignore_result=True, worker_prefetch_multiplier=1, worker_enable_remote_control=False)
# Someone waits for a reply, so it never queues behind a sync. A worker takes from both unless `--queues` says which.
app.conf.task_queues = {name: {"routing_key": name} for name in (MAIN_QUEUE, REPLY_QUEUE)}
app.conf.task_routes = {"reply": {"queue": REPLY_QUEUE}}

if settings.ASKDATA_REDIS_URL:
    # A sender gives up at once, since its job is sent again later. A worker never gives up.
    app.conf.update(broker_url=settings.ASKDATA_REDIS_URL, task_publish_retry=False, broker_connection_max_retries=None)
    app.conf.broker_transport_options = TIME_LIMITS | {"max_retries": 0}
else:
    folder = settings.ASKDATA_HOME / "queue"
    folder.mkdir(exist_ok=True)
    app.conf.update(broker_url="filesystem://localhost//", broker_transport="metadata.file_queue:Transport")
    app.conf.broker_transport_options = {
        "data_folder_in": str(folder),
        "data_folder_out": str(folder),
        "polling_interval": 0.25,
    }


def send(task: str, *ids: int) -> None:
    try:
        app.send_task(task, args=ids)
    except OperationalError as error:
        logger.warning("The task %s could not be sent, and will be sent again: %s", task, error)
