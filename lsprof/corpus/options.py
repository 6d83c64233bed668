"""The reading options, and the limits on what is read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict, cast

from lsprof.errors import InputError, did_you_mean, require_choice

MAX_LABEL_LENGTH = 1_000
MAX_RAW_TAGS = 5_000_000
MAX_TAGS = 200_000
MAX_TAGS_PER_USER = 50_000
MAX_COUNT = 1e12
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


def checked(options: Mapping[str, Any]) -> Options:
    """The options that were really given, as plain JSON values."""
    given = {name: value for name, value in options.items() if value is not None and value is not False}
    for name, value in given.items():
        if name not in Options.__annotations__:
            raise InputError(f"Unknown reading option {name!r}.{did_you_mean(name, Options.__annotations__)}")
        if name in ("tag_column", "place_column", "stop_words", "protected"):
            given[name] = [value] if isinstance(value, str) else [str(item) for item in value]
        elif name == "aliases":
            given[name] = dict(value)
        elif name.startswith("min_"):
            if value < 1 or value % 1:
                raise InputError(f"{flag(name)} must be a whole number of 1 or more, not {value}.")
            given[name] = int(value)
    require_choice("kind of text", given.get("text", "tags"), ("tags", "lists"))
    return cast(Options, {name: value for name, value in given.items() if value not in ([], {}, "")})


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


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
