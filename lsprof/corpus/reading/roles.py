"""Which column has which role."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import asdict, dataclass, field

from lsprof.corpus.options import Options, flag
from lsprof.corpus.reading.names import USUAL, plain, usual_for, words
from lsprof.corpus.reading.workspace import Table, Workspace
from lsprof.corpus.report import quoted
from lsprof.errors import InputError, did_you_mean

_SAMPLED_ROWS = 2_000
_MAYBE_POINT = re.compile(
    r"(?i)point\W*\d|\"(lat\w*|coordinates)\"|'lat\w*'|\d[.,°]\d.*[,; ]\s*[-−]?\d+[.,°]\d"
)
_CERTAIN_POINT = re.compile(r"(?i)(srid=\d+;)?point\s*\(.*|[(\[]?-?\d+\.\d{3,}, ?-?\d+\.\d{3,}[)\]]?")
_ENTITY = re.compile(r"\bQ\d+$")
# A weight or a frequency may be the user's own. It is a count only where users have several rows.
_DOUBTFUL_COUNTS = ("weight", "frequency", "freq", "n", "times")


@dataclass
class Roles:
    """The columns that have each role. `label_user` is the user column of the labels table."""

    user: str | None = None
    label_user: str | None = None
    name: str | None = None
    tag: list[str] = field(default_factory=list)
    count: str | None = None
    lat: str | None = None
    lon: str | None = None
    position: str | None = None
    place: list[str] = field(default_factory=list)
    labeler: str | None = None
    labeler_lat: str | None = None
    labeler_lon: str | None = None

    @property
    def has_coordinates(self) -> bool:
        return bool(self.position or (self.lat and self.lon))

    @property
    def locates_labelers(self) -> bool:
        return bool(self.labeler_lat and self.labeler_lon)

    def to_dict(self) -> dict[str, list[str]]:
        roles = asdict(self) | {"label_user": self.label_user != self.user and self.label_user}
        return {role: names if isinstance(names, list) else [names] for role, names in roles.items() if names}


def find_column(table: Table, name: str) -> str | None:
    """The column that a typed name means: exactly, or else apart from case, accents and punctuation."""
    for form in (str, lambda text: unicodedata.normalize("NFC", text).strip().casefold(), plain):
        for column in table.texts:
            if form(column) == form(name) != "":
                return column
    return None


def listing(table: Table) -> str:
    more = f" and {len(table.texts) - 30} more" if len(table.texts) > 30 else ""
    return f"Its columns are {quoted(list(table.texts)[:30])}{more}."


class _Chooser:
    """Hands out the columns of one table, each once."""

    def __init__(self, work: Workspace, table: Table, options: Options) -> None:
        self.work, self.table, self.options = work, table, dict(options)
        self.sample = work.head(table, list(table.texts), _SAMPLED_ROWS)
        self._by_plain_name = {plain(name): name for name in table.texts}
        named = [name for option in options if option.endswith("_column") for name in self._typed(option)]
        self.free = [name for name in table.texts if name not in {find_column(table, n) for n in named}]

    def _typed(self, option: str) -> list[str]:
        value = self.options.get(option, [])
        return value if isinstance(value, list) else [str(value)]

    def values(self, column: str | None) -> list[str]:
        return [value for value in self.sample.get(column or "", []) if value]

    def named(self, role: str) -> list[str]:
        found = []
        for name in self._typed(f"{role}_column"):
            if column := find_column(self.table, name):
                found.append(column)
            elif name.casefold() != "none":
                hint = did_you_mean(name, self.table.texts) or f" {listing(self.table)}"
                raise InputError(f"No column {name!r} in {self.table.name}.{hint}")
        return list(dict.fromkeys(found))

    def take(self, role: str, candidates: list[str] | None = None, rivals_matter: bool = False) -> str | None:
        """The column named for a role, or else the likeliest free one."""
        if f"{role}_column" in self.options:
            return next(iter(self.named(role)), None)
        found = usual_for(role, self.free) if candidates is None else candidates
        found = [column for column in found if self.values(column)] or found
        if not found:
            return None
        if rivals_matter and (rivals := [name for name in found[1:] if not name.startswith(f"{found[0]}.")]):
            option = flag(f"{role}_column")
            self.work.note(
                f"Took {found[0]!r} as the {role} column, not {quoted(rivals)}; {option} changes that."
            )
        self.free.remove(found[0])
        return found[0]

    def label_of(self, column: str | None) -> str | None:
        return column and self._by_plain_name.get(plain(column) + "label")

    def user(self) -> str | None:
        # Wikidata's query service pairs each `x` with an `xLabel`, and puts the subject first.
        subjects = [name for name in self.free if self.label_of(name) and self.mostly(name, _ENTITY.search)]
        columns = [name for name in self.free if "." not in name or name.startswith("user.")]
        found = subjects[:1] or [name for name in usual_for("user", columns) if self.values(name)]
        found = [name for name in found if not self.values(name)[:1] or self.values(name)[0][0] != "{"]
        return self.take("user", found, rivals_matter=True)

    def axis(self, role: str) -> str | None:
        """`Latitude`, or failing that `venue_lat` or `decimalLatitude`."""
        loose = [
            name
            for name in self.free
            if set(words(name)) & set(USUAL[role]) and not set(words(name)) & set(USUAL["labeler"])
            if any(re.search(r"\d", value) for value in self.values(name))
        ]
        return self.take(role, usual_for(role, self.free) or sorted(loose), rivals_matter=True)

    def mostly(self, column: str, test: Callable[[str], object]) -> bool:
        values = self.values(column)
        return 2 * sum(bool(test(value)) for value in values) > len(values)

    def position(self) -> str | None:
        found = [name for name in usual_for("position", self.free) if self.mostly(name, _MAYBE_POINT.search)]
        found = found or [name for name in self.free if self.mostly(name, _CERTAIN_POINT.fullmatch)]
        return self.take("position", found, rivals_matter=True)

    def city(self) -> str | None:
        def is_structured(value: str) -> bool:
            return value.startswith("{") or bool(_MAYBE_POINT.search(value))

        found = [name for name in usual_for("city", self.free) if not self.mostly(name, is_structured)]
        return self.take("city", found)


def find_roles(work: Workspace, tables: list[Table], options: Options) -> Roles:
    """Every role that the options name or the columns show. Whether they suffice is the caller's concern."""
    users = _Chooser(work, tables[0], options)
    labels = _Chooser(work, tables[1], options) if len(tables) > 1 else users
    roles = Roles()
    if labels is not users and (typed := options.get("user_column")):
        for chooser in (users, labels):  # the two tables may call the id by different names
            if not find_column(chooser.table, typed) and usual_for("user", chooser.free):
                del chooser.options["user_column"]
    roles.user = users.user()
    roles.label_user = roles.user if labels is users else labels.user()
    if labels is not users:  # a column that the tables share is what joins them
        shared = [
            name for name in (roles.label_user, roles.user) if name and all(name in t.texts for t in tables)
        ]
        if shared and "user_column" not in options:
            roles.user = roles.label_user = shared[0]
        elif shared and options.get("user_column") == shared[-1]:
            roles.user = roles.label_user = shared[-1]

    tags = [name for name in usual_for("tag", labels.free) if name != labels.label_of(roles.user)]
    roles.tag = labels.named("tag") or list(filter(None, [labels.take("tag", tags, rivals_matter=True)]))
    roles.labeler = labels.take("labeler")
    if roles.labeler:
        roles.labeler_lat, roles.labeler_lon = labels.take("labeler_lat"), labels.take("labeler_lon")
    ids = labels.values(roles.label_user)
    long_form = labels is not users or len(set(ids)) < len(ids)
    counts = [
        name
        for name in usual_for("count", labels.free)
        if "." not in name and (long_form or plain(name) not in _DOUBTFUL_COUNTS)
    ]
    roles.count = labels.take("count", counts, rivals_matter=True)

    _find_positions(users, roles, options)
    label = [name for name in users.free if name == users.label_of(roles.user)]
    roles.name = users.take("name", label or None)
    return roles


def _find_positions(users: _Chooser, roles: Roles, options: Options) -> None:
    if "position_column" not in options:
        roles.lat, roles.lon = users.axis("lat"), users.axis("lon")
    if not (roles.lat and roles.lon) and (position := users.position()):
        roles.lat, roles.lon, roles.position = None, None, position
    if "place_column" in options:
        roles.place = users.named("place")
    elif city := users.city():
        roles.place = list(filter(None, (city, users.take("state"), users.take("country"))))
    x, y = (find_column(users.table, axis) for axis in "xy")
    if not (x and y) or roles.lat or roles.lon or roles.position or "place_column" in options:
        return
    # Projected x and y give way to towns; with nothing else to go by, they are refused by name later.
    if not roles.place or not users.mostly(y, re.compile(r"^-?\d{4}").search):
        roles.lat, roles.lon = y, x
