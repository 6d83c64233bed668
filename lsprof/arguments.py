"""Arguments as callers really pass them."""

from collections.abc import Iterable
from numbers import Real
from typing import Any

from lsprof.errors import InputError, option


def as_list(given: Any) -> list[Any]:
    """Several values as a list. A string, or anything else that is no collection, is one value."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [given]
    return list(given)


def as_places(given: Any) -> list[Any]:
    """`as_list` for places, of which a (lat, lon) pair is also one."""
    places = as_list(given)
    is_pair = len(places) == 2 and all(isinstance(part, Real) for part in places)
    return [tuple(places)] if is_pair else places


def whole_number(name: str, given: Any, least: int = 1) -> int:
    """The option's value as a Python integer, whichever type of number holds it."""
    if not isinstance(given, Real) or given % 1 != 0 or given < least:
        raise InputError(f"{option(name)} must be a whole number of {least} or more, not {given}.")
    return int(given)  # type: ignore[call-overload]
