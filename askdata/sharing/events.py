"""The chat's events.

channels-redis puts a socket's own channel in Redis too, so that without Redis no socket opens. Here sockets stay in
memory, and only a group's events, which hold nothing but ids, are passed to the other processes.
"""

import asyncio
import json
import uuid
from contextlib import suppress
from typing import Any

from channels.layers import InMemoryChannelLayer
from django.conf import settings
from redis import RedisError
from redis.asyncio import Redis

from metadata.shared import PAUSE_SECONDS, TIME_LIMITS, client, through_redis

TOPIC = "askdata.events"


class SharedLayer(InMemoryChannelLayer):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._name = uuid.uuid4().hex
        self._listener: asyncio.Task[None] | None = None
        self._has_tried = asyncio.Event()

    async def group_add(self, group: str, channel: str) -> None:
        self._listener = self._listener or asyncio.create_task(self._keep_listening())
        await self._has_tried.wait()
        await super().group_add(group, channel)

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        await super().group_send(group, message)
        event = json.dumps([self._name, group, message])
        await asyncio.to_thread(through_redis, lambda: client().publish(TOPIC, event), lambda: 0)

    async def _keep_listening(self) -> None:
        while True:
            with suppress(RedisError):
                await self._listen()
            self._has_tried.set()
            await asyncio.sleep(PAUSE_SECONDS)

    async def _listen(self) -> None:
        async with Redis.from_url(settings.ASKDATA_REDIS_URL, **TIME_LIMITS) as redis, redis.pubsub() as events:
            await events.subscribe(TOPIC)
            self._has_tried.set()
            while True:
                if event := await events.get_message(ignore_subscribe_messages=True, timeout=60):
                    sender, group, message = json.loads(event["data"])
                    if sender != self._name and group in self.groups:
                        await super().group_send(group, message)
