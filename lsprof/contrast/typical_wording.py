"""What is typical of places, as plain sentences that every face of lsprof shares."""

from collections.abc import Sequence

import pandas as pd

from lsprof.contrast.counting import MIN_USERS
from lsprof.contrast.groups import ELSEWHERE
from lsprof.contrast.phrases import counted, false_discoveries, inside, listed, percent, sizes

_PLACES_NAMED = 5
TYPICAL_KEY = (
    "A place's share leans toward the others' where it has few users. "
    "A tag is typical only if it stays ahead once the place's extra labelling is taken off."
)


def _others(names: Sequence[str], place: str) -> str:
    others = [name for name in names if name != place]
    if ELSEWHERE in others:
        return "elsewhere"
    return inside(others[0]) if len(others) == 1 else f"in the other {len(others):,} places"


def finding(row: pd.Series, names: Sequence[str]) -> str:
    """What one row of `Typical.to_frame` says."""
    return (
        f"“{row['tag']}” is typical of {row['place']}: {row['users']:,} of {row['out_of']:,} users there "
        f"have it, against {percent(row['elsewhere'])} {_others(names, row['place'])}."
    )


def one_line(rows: pd.DataFrame, names: Sequence[str], position: int, users: int) -> str:
    place = names[position]
    if rows.empty:
        return f"Among its {counted(users, 'user')}, no tag is typical of {place} beyond chance."
    first, *rest = rows.itertuples()
    tags = [
        f"“{first.tag}” ({first.users:,} of {users:,} users, against "
        f"{percent(first.elsewhere)} {_others(names, place)})",
        *(f"“{row.tag}”" for row in rest),
    ]
    return f"Typical of {place}: {listed(tags)}."


def nothing_typical(users: dict[str, int], tests: int) -> str:
    if not tests:
        return (
            f"There are too few users to tell what is typical ({sizes(users)}): "
            f"a finding needs {MIN_USERS} with the tag in one place."
        )
    return (
        f"No tag is commoner in one place by more than chance, in {counted(tests, 'test')}. "
        f"The fewer the users, the larger a difference must be to show ({sizes(users)})."
    )


def summary(found: int, places: int, tests: int, fdr: float) -> str:
    return (
        f"{counted(found, 'finding')} in {counted(places, 'place')}, from {counted(tests, 'test')}. "
        + false_discoveries(fdr)
    )


def describe_tag(shares: pd.DataFrame, names: Sequence[str]) -> str:
    """Where the tag of `Typical.shares` is typical, beginning with its highest share."""
    found = shares[shares["typical"]].sort_values("low", ascending=False, kind="stable")
    if found.empty:
        return f"“{shares['tag'].iloc[0]}” is typical of none of these places beyond chance."
    others = found["place"].tolist()[1:]
    if len(others) > _PLACES_NAMED:
        others[_PLACES_NAMED - 1 :] = [f"{len(others) - _PLACES_NAMED + 1} other places"]
    return finding(found.iloc[0], names) + (f" It is also typical of {listed(others)}." if others else "")
