"""The error that bad input raises, and the wording that such errors share."""

from collections.abc import Collection
from difflib import get_close_matches


class InputError(ValueError):
    """Input that lsprof cannot use. The message names the cause and, where there is one, the remedy."""


def did_you_mean(text: str, known: Collection[str]) -> str:
    """A sentence (with its leading space) that offers the near matches of `text`, or nothing."""
    matches = get_close_matches(text, known, n=3, cutoff=0.7)
    return f" Did you mean {' or '.join(map(repr, matches))}?" if matches else ""


def require_choice(what: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"Unknown {what} {value!r}: choose from {', '.join(choices)}.")
