"""The error that bad input raises, and the wording that such errors share."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches

OptionStyle = Callable[[str, object], str]


class InputError(ValueError):
    """Input that lsprof cannot use. The message names the cause and, where there is one, the remedy."""


def did_you_mean(text: str, known: Collection[str]) -> str:
    """A sentence (with its leading space) that offers the near matches of `text`, or nothing."""
    matches = get_close_matches(text, known, n=3, cutoff=0.7)
    return f" Did you mean {' or '.join(map(repr, matches))}?" if matches else ""


def require_choice(what: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"Unknown {what} {value!r}: choose from {', '.join(choices)}.")


def _as_keyword(name: str, value: object) -> str:
    return f"{name}=" if value is None else f"{name}={value!r}"


_option_style: ContextVar[OptionStyle] = ContextVar("option_style", default=_as_keyword)


def option(name: str, value: object = None) -> str:
    """An option, given by its Python keyword and perhaps with a value, as the reader would write it."""
    return _option_style.get()(name, value)


@contextmanager
def options_named(style: OptionStyle) -> Iterator[None]:
    """Within the block, messages name options as `style(name, value)`: a flag, or a field's label."""
    token = _option_style.set(style)
    try:
        yield
    finally:
        _option_style.reset(token)
