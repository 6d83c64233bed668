"""A store of recent results, bounded in bytes and safe to share between threads."""

from collections.abc import Callable, Hashable
from threading import Condition
from typing import Any, Generic, TypeVar

import pandas as pd
from cachetools import LRUCache, cached

Value = TypeVar("Value")

_ASSUMED_BYTES = 2_000_000


def _size(value: Any) -> int:
    if isinstance(value, pd.DataFrame):
        return 10_000 + int(value.memory_usage(deep=True).sum())
    return getattr(value, "nbytes", _ASSUMED_BYTES)


class SizedCache(Generic[Value]):
    """Keeps the most recently used values. Large ones must be tables, or report their size as `nbytes`."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        # With a condition, threads that want the same value wait for the one that is making it.
        remember = cached(LRUCache(most_bytes, _size), key=lambda key, make: key, condition=Condition())
        self._get = remember(lambda key, make: make())

    def __reduce__(self) -> tuple[type, tuple[int]]:
        # A worker of a cluster gets an empty store.
        return SizedCache, (self._most_bytes,)

    def get(self, key: Hashable, make: Callable[..., Value], *arguments: Any, **options: Any) -> Value:
        """The value under `key`, made by calling `make` if it is not there."""
        return self._get(key, lambda: make(*arguments, **options))
