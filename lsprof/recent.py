"""A store of recent results, bounded in bytes and safe to share between threads."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from threading import Lock
from typing import Any, Generic, TypeVar

from cachetools import LRUCache

Value = TypeVar("Value")


class Recent(Generic[Value]):
    """Keeps the most recently used values, each of which reports its size as `nbytes`."""

    def __init__(self, most_bytes: int = 150_000_000) -> None:
        self._most_bytes = most_bytes
        self._values: LRUCache[Hashable, Any] = LRUCache(most_bytes, getsizeof=lambda value: value.nbytes)
        self._lock = Lock()

    def __reduce__(self) -> tuple[type, tuple[int]]:
        # A worker of a cluster gets an empty store.
        return Recent, (self._most_bytes,)

    def get(self, key: Hashable, make: Callable[..., Value], *arguments: Any, **options: Any) -> Value:
        """The value under `key`, made by calling `make` if it is not there."""
        with self._lock:
            value = self._values.get(key)
        if value is None:
            value = make(*arguments, **options)
            with self._lock, suppress(ValueError):  # larger than the whole store
                self._values[key] = value
        return value
