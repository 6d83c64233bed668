"""Everything that a visitor has chosen, as one value that is read from and written to a URL's query."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import Field, dataclass, field, fields, replace
from types import UnionType
from typing import Any, get_args

from lsprof.errors import InputError
from lsprof.settings import BUILDERS, DECAYS, DEFAULT_BUILDER, MEASURES, Settings
from lsprof.units import parse_distance

Query = Mapping[str, Sequence[str]]
Names = tuple[str, ...]

_LONGEST_VALUE = 2000
_MOST_VALUES = 300
_BAND_MILES = (0.05, 12_500)
_ZONE = ("data", "band", "alpha", "decay", "shrink")


def parameter(
    default: Any,
    *,
    name: str | None = None,
    within: tuple[float, float] | None = None,
    choices: Collection[str] | None = None,
    check: Callable[[Any], object] | None = None,
    follows: Names = (),
) -> Any:
    """A field of the view.

    Parameters
    ----------
    default : object
        None where the page chooses from the data.
    name : str, optional
        Its name in the URL, where that is not the field's.
    within, choices, check : optional
        The range or the values allowed, or a function that raises ValueError for any other.
    follows : tuple of str
        The fields whose change makes this one meaningless, and so clears it.
    """
    rules = {"name": name, "within": within, "choices": choices, "check": check, "follows": follows}
    return field(default=default, metadata=rules)


def _check_band(text: str) -> None:
    low, high = _BAND_MILES
    if not low <= parse_distance(text)[0] <= high:
        raise InputError(f"The band must be from {low:g} to {high:,} miles.")


@dataclass(frozen=True)
class View:
    """The choices of all pages, so that none is lost on the way from one page to another.

    Places, tags and users are text here: the pickers look them up in the corpus.
    """

    data: str = parameter("served", choices=("served", "demo", "upload"))
    at: tuple[str, ...] | None = parameter(None, follows=("data",))
    tag: str | None = parameter(None, follows=("data",))
    partners: tuple[str, ...] | None = parameter(None, name="with", follows=("data", "tag"))
    user: str | None = parameter(None, follows=("data",))
    band: str | None = parameter(None, check=_check_band, follows=("data",))
    units: str | None = parameter(None, choices=("mi", "km"))
    alpha: float = parameter(Settings.alpha, within=(0, 6))
    decay: str = parameter(Settings.decay, choices=DECAYS)
    shrink: float = parameter(Settings.shrink, within=(0, 1000))
    measure: str = parameter("mconf", choices=MEASURES)
    builder: str = parameter(DEFAULT_BUILDER, choices=BUILDERS)

    # Explore, and the trees
    pin: tuple[str, ...] | None = parameter(None, follows=("data",))
    skip: int = parameter(0, within=(0, 10**7), follows=("data", "tag", "at", "builder"))
    top: bool = parameter(False, follows=("data", "tag"))
    tree: str | None = parameter(None, choices=("forest", "outline"))
    branch: str | None = parameter(None, follows=("data", "tag"))

    # Compare
    by: str | None = parameter(None, follows=("data",))
    count_repeats: bool = parameter(False, name="repeats", follows=("data",))
    only: bool = parameter(False)
    listing: str | None = parameter(None, name="list", choices=("shifts", "common", "parents", "tags"))

    # Tag map
    show: str | None = parameter(None, choices=("areas", "cells", "partners"))
    pair: str | None = parameter(None, follows=("data", "tag"))

    # Profile
    source: str = parameter("user", name="from", choices=("user", "quiz", "tags"))
    seen: tuple[str, ...] | None = parameter(None, follows=("data",))
    home: str | None = parameter(None, follows=("data", "user"))
    move: str | None = parameter(None, follows=("data",))
    model: str = parameter("boosted", choices=("boosted", "paper"))
    known: float | None = parameter(None, within=(0.01, 0.99), follows=("data", "source"))
    specificity: float = parameter(0.0, within=(0, 1))
    draw: int = parameter(0, within=(0, 10**9), follows=("data", "user"))
    reveal: bool = parameter(False, follows=("data", "user"))

    # Evaluate
    more_than: int | None = parameter(None, within=(1, 1000), follows=("data",))
    run: str = parameter("no", choices=("no", "quick", "full"), follows=(*_ZONE, "more_than"))

    # Data
    find: str = parameter("", follows=("data",))

    @classmethod
    def from_query(cls, query: Query) -> tuple["View", list[str]]:
        """The view that a URL's parameters give, and a sentence for each one that cannot be used."""
        values, faults = {}, []
        for each in fields(cls):
            name = _url_name(each)
            given = [text[:_LONGEST_VALUE] for text in query.get(name, ()) if text]
            try:
                if given or (name in query and _kind(each) == Names):
                    values[each.name] = _parse(each, given)
            except InputError as error:
                faults.append(str(error))
            except ValueError:
                faults.append(f"{given[-1][:50]!r} is not a valid {name}.")
        return cls(**values), faults

    def to_query(self) -> dict[str, list[str]]:
        """The parameters of a URL for this view, without those that have their defaults."""
        values = ((each, getattr(self, each.name)) for each in fields(self))
        return {_url_name(each): _format(value) for each, value in values if value != each.default}

    def changed(self, **changes: Any) -> "View":
        """The view after these changes, without what followed from the old values. None is the default."""
        defaults: dict[str, Any] = {each.name: each.default for each in fields(self)}
        given: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value for name, value in changes.items()
        }
        given = {name: defaults[name] if value is None else value for name, value in given.items()}
        moved = {name for name, value in given.items() if value != getattr(self, name)}
        cleared = {
            each.name: defaults[each.name] for each in fields(self) if moved & {*each.metadata["follows"]}
        }
        return replace(self, **cleared | given)


def _url_name(each: Field[Any]) -> str:
    return each.metadata["name"] or each.name


def _kind(each: Field[Any]) -> Any:
    return get_args(each.type)[0] if isinstance(each.type, UnionType) else each.type


def _parse(each: Field[Any], given: list[str]) -> Any:
    kind, rules = _kind(each), each.metadata
    if kind == Names:
        return tuple(dict.fromkeys(given))[:_MOST_VALUES]
    value = given[-1].lower() in ("1", "true") if kind is bool else kind(given[-1])
    if rules["choices"] and value not in rules["choices"]:
        raise ValueError(value)
    if rules["within"] and not rules["within"][0] <= value <= rules["within"][1]:
        raise InputError("The {} must be from {:g} to {:g}.".format(_url_name(each), *rules["within"]))
    if rules["check"]:
        rules["check"](value)
    return value


def _format(value: Any) -> list[str]:
    if isinstance(value, tuple):
        # One empty value means "none", where an absent parameter means the default.
        return list(value) or [""]
    return [f"{value:.12g}" if isinstance(value, float) else str(value)]
