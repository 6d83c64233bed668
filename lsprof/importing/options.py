"""The reading options, and the limits on what is read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict, cast

from lsprof.arguments import as_list, whole_number
from lsprof.errors import InputError, did_you_mean, option, require_choice

MAX_LABEL_LENGTH = 1_000
MAX_RAW_TAGS = 5_000_000
MAX_TAGS = 200_000
MAX_TAGS_PER_USER = 50_000
MAX_COUNT = 1e12
MAX_ROW_BYTES = 100_000_000
MAX_JSON_DOCUMENT_BYTES = 500_000_000


class Options(TypedDict, total=False):
    """The keywords of `lsprof.load`, which describes them."""

    user_column: str
    tag_column: str | Sequence[str]
    lat_column: str
    lon_column: str
    position_column: str
    place_column: str | Sequence[str]
    count_column: str
    name_column: str
    labeler_column: str
    group_column: str
    keep_column: str | Sequence[str]
    encoding: str
    sheet: str
    split: str
    text: str
    stop_words: Sequence[str]
    aliases: Mapping[str, str]
    protected: Sequence[str]
    keep_non_english: bool
    min_users: int
    min_labelers: int


_LISTS = ("tag_column", "place_column", "keep_column", "stop_words", "protected")


def checked(options: Mapping[str, Any]) -> Options:
    """The options that were really given, as plain JSON values."""
    given = {}
    for name, value in options.items():
        if value is None or value is False:
            continue
        if name not in Options.__annotations__:
            raise InputError(f"Unknown reading option {name!r}.{did_you_mean(name, Options.__annotations__)}")
        if plain_value := _plain_value(name, value):
            given[name] = plain_value
    require_choice("kind of text", given.get("text", "tags"), ("tags", "lists"))
    return cast(Options, given)


def _plain_value(name: str, value: Any) -> Any:
    is_several = isinstance(value, Iterable) and not isinstance(value, str)
    if name in _LISTS:
        return [str(item) for item in as_list(value) if item != ""]
    if name == "aliases":
        try:
            return {str(old): str(new) for old, new in dict(value if is_several else [[value]]).items()}
        except (TypeError, ValueError):
            raise InputError(
                f"Aliases map old tags to new ones, as in {{'oil': 'petroleum'}}, not {value!r}."
            ) from None
    if name.startswith("min_"):
        return whole_number(name, value)
    if is_several:
        raise InputError(f"{option(name)} takes one value, not {value!r}.")
    return bool(value) if name == "keep_non_english" else str(value)


@dataclass(frozen=True)
class Allowance:
    """How large a table may be once it is unpacked."""

    gigabytes: float
    rows: int
    remedy: str

    def check(self, name: str, size: int = 0, rows: int = 0) -> None:
        if size > self.gigabytes * 1e9:
            raise InputError(f"{name} unpacks to more than {self.gigabytes:g} GB. {self.remedy}")
        if rows > self.rows:
            raise InputError(f"{name} has more than {self.rows:,} rows. {self.remedy}")


OWN_FILE = Allowance(50, 2_000_000_000, "Keep fewer rows or columns, or save it as Parquet.")
UPLOAD = Allowance(1, 20_000_000, "Read it with `lsprof import`, and start the dashboard on the result.")
