"""Which column has which role."""

from dataclasses import dataclass, field

from lsprof.errors import option
from lsprof.importing import place_columns
from lsprof.importing.choosing import Chooser, find_column
from lsprof.importing.names import MISSING, plain, usual_for
from lsprof.importing.options import Options
from lsprof.importing.tag_columns import Candidate, blank_missing_cells, choose_tags
from lsprof.importing.ticks import TICKED, join_ticks, ticked_columns
from lsprof.importing.workspace import Table, Workspace

# A weight or a frequency may be the user's own. It is a count only where users have several rows.
_DOUBTFUL_COUNTS = ("weight", "frequency", "freq", "n", "times")
_FEWEST_GROUPS = 20  # an `owner` that is only ever public or private is no group
_REPORTED = "user label_user name tag count lat lon position place keep group labeler labeler_lat labeler_lon"


@dataclass
class Roles:
    """The columns that have each role."""

    user: str | None = None
    label_user: str | None = None  # the user column of the labels table
    name: str | None = None
    tag: list[str] = field(default_factory=list)
    cells: list[str] = field(default_factory=list)  # `tag`, with its ticked columns joined into one
    other_tags: list[Candidate] = field(default_factory=list)
    count: str | None = None
    lat: str | None = None
    lon: str | None = None
    position: str | None = None
    town: list[str] = field(default_factory=list)
    state: str | None = None
    country: str | None = None
    keep: list[str] = field(default_factory=list)
    group: str | None = None
    labeler: str | None = None
    labeler_lat: str | None = None
    labeler_lon: str | None = None

    @property
    def place(self) -> list[str]:
        return [*self.town, *filter(None, (self.state, self.country))]

    @property
    def has_coordinates(self) -> bool:
        return bool(self.position or (self.lat and self.lon))

    @property
    def locates_labelers(self) -> bool:
        return bool(self.labeler_lat and self.labeler_lon)

    def to_dict(self) -> dict[str, list[str]]:
        roles = {role: getattr(self, role) for role in _REPORTED.split()}
        if self.label_user == self.user:
            del roles["label_user"]
        return {role: names if isinstance(names, list) else [names] for role, names in roles.items() if names}


def find_roles(work: Workspace, tables: list[Table], options: Options) -> Roles:
    """Every role that the options name or the columns show. Whether they suffice is the caller's concern."""
    users = Chooser(work, tables[0], options)
    labels = Chooser(work, tables[1], options) if len(tables) > 1 else users
    roles = Roles()
    if labels is users:
        roles.user = roles.label_user = users.user()
    else:
        roles.user, roles.label_user = _find_join(users, labels, options.get("user_column"))
        labels.read_as_ids(roles.label_user)
    users.read_as_ids(roles.user)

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

    _find_places(users, roles, options)
    label = [name for name in users.free if name == users.label_of(roles.user)]
    roles.name = users.take("name", label or None)
    roles.group = _find_group(users, roles.user)
    users.read_as_ids(roles.group)
    taken = {roles.label_user, roles.lat, roles.lon, *(set(roles.keep) - set(usual_for("tag", roles.keep)))}
    labels.free = [name for name in labels.free if name not in taken]
    _find_tags(labels, roles)
    return roles


def _find_join(users: Chooser, labels: Chooser, typed: str | None) -> tuple[str | None, str | None]:
    """The id column of each table, which the two may call by different names."""
    for chooser, other in ((users, labels), (labels, users)):
        if typed and not find_column(chooser.table, typed) and find_column(other.table, typed):
            del chooser.options["user_column"]
    # A bare `id` in the labels table numbers the labels, if another column there can hold the users.
    others = [
        name for name in usual_for("user", labels.free) if plain(name).startswith("user") or "id" in name
    ]
    if typed and plain(typed) == "id" and others:
        return users.user(), others[0]
    own = users.user(), labels.user()
    shared = [name for name in users.table.texts if name in labels.table.texts]
    joins = [name for name in own[::-1] if name in shared and plain(name) != "id"]
    if not all(own) or plain(own[1] or "") == "id":
        joins += usual_for("name", shared)
    return (joins[0], joins[0]) if joins and not typed else own


def _find_places(users: Chooser, roles: Roles, options: Options) -> None:
    roles.lat, roles.lon, roles.position = place_columns.coordinates(users)
    roles.town, roles.state, roles.country = place_columns.named_places(users, roles.has_coordinates)
    if not (roles.lat or roles.lon or roles.position or "place_column" in options):
        roles.lat, roles.lon = place_columns.x_and_y(users, bool(roles.place))
        if not roles.lat:
            places = {"town": next(iter(roles.town), None), "state": roles.state, "country": roles.country}
            roles.lat, roles.lon = place_columns.untitled_axes(users, places)
    roles.keep = place_columns.kept_columns(users, roles.state)


def _find_group(users: Chooser, user_column: str | None) -> str | None:
    def makes_many_groups(name: str) -> bool:
        cells = users.sample[name]
        ids = users.sample[user_column] if user_column else range(len(cells))
        # A user with a blank is a group of one.
        groups = {
            cell if cell and cell.lower() not in MISSING else (at,)
            for at, cell in zip(ids, cells, strict=True)
        }
        is_plain = users.values(name) and not users.values(name)[0].startswith(("{", "["))
        return bool(is_plain) and len(groups) >= min(_FEWEST_GROUPS, len(set(ids)) / 2)

    usual = [name for name in usual_for("group", users.free) if not ticked_columns(users, [name])]
    group = users.take("group", users.earlier("group") or list(filter(makes_many_groups, usual)))
    if group and "group_column" not in users.options:
        users.work.note(
            f"Users with the same {group!r} count as one in tests of differences; "
            f"{option('group_column', 'none')} counts each."
        )
    return group


def _find_tags(labels: Chooser, roles: Roles) -> None:
    roles.tag, roles.other_tags = choose_tags(labels)
    ticked = ticked_columns(labels, [name for name in roles.tag if not usual_for("tag", [name])])
    roles.cells = [name for name in roles.tag if name not in ticked]
    for name in roles.cells:
        blank_missing_cells(labels, name, roles.label_user)
    if ticked:
        join_ticks(labels, ticked)
        roles.cells.append(TICKED)
