"""The cache."""

from collections.abc import Callable
from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache

from metadata.shared import TIME_LIMITS, through_redis


def _or_local(name: str) -> Callable[..., Any]:
    def method(self: "SharedCache", *args: Any, **kwargs: Any) -> Any:
        shared, local = getattr(RedisCache, name), getattr(self.local, name)
        return through_redis(lambda: shared(self, *args, **kwargs), lambda: local(*args, **kwargs))

    return method


class SharedCache(RedisCache):
    """Nothing is copied between Redis and memory, so any entry may vanish when Redis goes or comes back."""

    def __init__(self, server: str, params: dict[str, Any]) -> None:
        super().__init__(server, params | {"OPTIONS": TIME_LIMITS})
        self.local = LocMemCache("without-redis", {"OPTIONS": {"MAX_ENTRIES": 10_000}})

    add = _or_local("add")
    get = _or_local("get")
    set = _or_local("set")
    touch = _or_local("touch")
    delete = _or_local("delete")
    has_key = _or_local("has_key")
    incr = _or_local("incr")
    get_many = _or_local("get_many")
    set_many = _or_local("set_many")
    delete_many = _or_local("delete_many")
