"""The small pieces that sentences about places are made of."""

from collections.abc import Sequence

from lsprof.contrast.groups import ELSEWHERE

_PLACES_LISTED = 8


def inside(place: str) -> str:
    return place if place == ELSEWHERE else f"in {place}"


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def percent(share: float) -> str:
    """A share, never rounded to none or to all."""
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1:
        return "over 99.9%"
    return f"{share:.1%}" if 0 < share < 0.02 or 0.99 < share < 1 else f"{share:.0%}"


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def sizes(users: dict[str, int]) -> str:
    if len(users) > _PLACES_LISTED:
        counts = users.values()
        return f"{sum(counts):,} in {len(users):,} places, of which the largest has {max(counts):,}"
    return "; ".join(f"{count:,} {inside(place)}" for place, count in users.items())


def false_discoveries(fdr: float) -> str:
    return f"At most {100 * fdr:g}% of such findings are expected to be chance."
