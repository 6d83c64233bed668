"""Which column has which role."""

import re
from dataclasses import asdict, dataclass, field

from lsprof.importing.choosing import Chooser, find_column
from lsprof.importing.names import plain, usual_for
from lsprof.importing.options import Options
from lsprof.importing.workspace import Table, Workspace

_PROJECTED = re.compile(r"(?:^|\[)\s*-?\d{4}")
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


def find_roles(work: Workspace, tables: list[Table], options: Options) -> Roles:
    """Every role that the options name or the columns show. Whether they suffice is the caller's concern."""
    users = Chooser(work, tables[0], options)
    labels = Chooser(work, tables[1], options) if len(tables) > 1 else users
    roles = Roles()
    if labels is users:
        roles.user = roles.label_user = users.user()
    else:
        roles.user, roles.label_user = _find_join(users, labels, options.get("user_column"))

    tags = [name for name in usual_for("tag", labels.free) if name != labels.label_of(roles.user)]
    tags = tags or labels.guesses("tag", "tag")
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


def _find_join(users: Chooser, labels: Chooser, typed: str | None) -> tuple[str | None, str | None]:
    """The id column of each table, which the two may call by different names."""
    for chooser, other in ((users, labels), (labels, users)):
        if typed and not find_column(chooser.table, typed) and find_column(other.table, typed):
            del chooser.options["user_column"]
    own = users.user(), labels.user()
    shared = [name for name in users.table.texts if name in labels.table.texts]
    # A bare `id` in the labels table, beside a column that both tables have, numbers the labels.
    joins = [name for name in own[::-1] if name in shared and plain(name) != "id"]
    if not all(own) or plain(own[1] or "") == "id":
        joins += usual_for("name", shared)
    return (joins[0], joins[0]) if joins and not typed else own


def _find_positions(users: Chooser, roles: Roles, options: Options) -> None:
    # A GeoJSON point is the position, whatever the properties say, unless it is projected.
    is_point = users.mostly("geometry", re.compile(r'"Point"').search) and not users.mostly(
        "geometry", _PROJECTED.search
    )
    if "position_column" not in options and (not is_point or {"lat_column", "lon_column"} & options.keys()):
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
    if not roles.place or not users.mostly(y, _PROJECTED.search):
        roles.lat, roles.lon = y, x
