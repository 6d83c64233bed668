"""The names of places in a text, as people type it.

Every word of a part must be accounted for, or the part names nothing: "in your heart" is not Heart.
"""

import re
from collections.abc import Iterator

from lsprof.geo.divisions import divisions
from lsprof.geo.meanings import CITY_POPULATION, Name, Needs, look_up
from lsprof.geo.names import fold, place_words

# What parts one place from the next in a list. Addresses use some of these too.
LIST_SEPARATOR = re.compile(r"[/|;•·⁄➡→✈\n]|\s[+~x]\s|-+>|<+-*>*")
_SEPARATOR = re.compile(rf"{LIST_SEPARATOR.pattern}|[,()\[\]:，、（）–—]|\s-+|-+\s")
_JOINER = re.compile(r"[-_&+]|(?<=\w{3})\.|\s(?:and|or|via|to)\s|\s{2,}", re.IGNORECASE)
_WITH_DIGITS = re.compile(r"[^\W_]*\d[^\W_]*")
# Web addresses, and the one way of writing "none" that holds a separator.
_NOISE = re.compile(r"\bn/a\b|\S*(?:://|www\.|@\w+\.|\.com\b|\.org\b|\.net\b)\S*", re.IGNORECASE)
_MOST_CHARACTERS, _MOST_WORDS = 200, 12
_MOST_PARTS_OF_A_NAME = 3

Mention = Name | None  # None for a part that is not known


def read_mentions(text: str, only: str = "") -> list[Mention]:
    """The parts of a text in order, leaving out those that say nothing, such as "Remote" or "78701"."""
    parts = _SEPARATOR.split(_NOISE.sub("", text[:_MOST_CHARACTERS]))
    parts = [part for part in parts if part.strip()]
    mentions: list[Mention] = []
    while parts:
        taken, name = _name_across(parts, only)
        mentions += [name] if name else _read_part(parts[0], only)
        parts = parts[taken:]
    return mentions


def _name_across(parts: list[str], only: str) -> tuple[int, Name | None]:
    """A name that holds a separator, such as "Korea, Republic of" or "Halle (Saale)", and how many parts."""
    for count in range(min(len(parts), _MOST_PARTS_OF_A_NAME), 1, -1):
        name = look_up(fold(" ".join(parts[:count])), only=only)
        if name and any(each.kind == "own" for each in name.alone):
            return count, name
    return 1, None


def says_nothing(key: str) -> bool:
    """Whether folded text is empty, or only words such as "remote" and "all areas"."""
    words = place_words()
    lists = [words[name] for name in ("blank", "nowhere", "filler", "town_words", "area_words", "compass")]
    return any(key in each for each in lists) or all(
        any(word in each for each in lists) for word in key.split()
    )


def _read_part(part: str, only: str) -> list[Mention]:
    key = fold(part)
    if key in place_words()["blank"]:
        return []
    if name := look_up(key, part.isupper(), only):
        # "Salem Virginia" is on record as another name, and is surer as two.
        pair = _split_at_spaces(key.split(), only) if name.alone[0].kind == "other" else []
        return [*pair] if pair and name.alone[0].needs else [name]
    if _WITH_DIGITS.search(part):
        rest = _WITH_DIGITS.sub(" ", part)
        return [name for name in _read_part(rest, only) if name] or [
            *_end_of_address(fold(rest).split()[-_MOST_WORDS:], only)
        ]
    if says_nothing(key):
        return []
    if key.count(" ") >= _MOST_WORDS:
        return [None]
    doubtful: list[Mention] = [None]
    for core, dropped in _trimmings(key.split()):
        if core in place_words()["nowhere"]:
            return []
        # Only a code in capitals is one where other words surround it.
        capitals = core.upper() in part.replace(".", "")
        if dropped and (name := _trimmed_name(core, dropped, capitals, only)):
            if not name.alone[0].needs:
                return [name]
            doubtful = [name]
        elif names := _split_at_spaces(core.split(), only):
            return [*names]
    return _split_at_joiners(part, only) or doubtful


def _end_of_address(words: list[str], only: str) -> list[Name]:
    """The town and state that end a street address without commas."""
    return next(
        filter(None, (_split_at_spaces(words[start:], only) for start in range(1, len(words) - 1))), []
    )


def _trimmings(words: list[str]) -> Iterator[tuple[str, set[str]]]:
    """What is left as filler words go from either end, longest first, with the kinds of word dropped."""
    lists = place_words()
    kinds = ("town_words", "area_words", "compass", "filler")
    kind_of = [next((kind for kind in kinds if word in lists[kind]), "") for word in words]
    leading = next((at for at, kind in enumerate(kind_of) if not kind), len(words))
    trailing = next((at for at, kind in enumerate(reversed(kind_of)) if not kind), len(words))
    cuts = [(start, len(words) - end) for start in range(leading + 1) for end in range(trailing + 1)]
    for start, end in sorted(cuts, key=lambda cut: cut[0] - cut[1]):
        yield " ".join(words[start:end]), set(kind_of[:start] + kind_of[end:])


def _trimmed_name(core: str, dropped: set[str], capitals: bool, only: str) -> Name | None:
    name = look_up(core, capitals, only)
    if name and "area_words" in dropped and name.areas and only != "towns":
        return look_up(core, capitals, "areas")
    cities = [each for each in name.towns if each.population >= CITY_POPULATION] if name else []
    if name and "town_words" in dropped and any(each.kind == "own" for each in cities):
        return name._replace(alone=tuple(sorted(name.towns, key=lambda each: -each.weight)))
    if name and dropped & {"compass", "area_words"}:
        alone = tuple(each for each in name.alone if each.town is None or each in cities or name.areas)
        return Name(alone, tuple(cities), name.areas) if alone else None
    return name


def _split_at_spaces(words: list[str], only: str, most: int = _MOST_PARTS_OF_A_NAME) -> list[Name]:
    """Such as "paris texas usa", provided that each name lies in the next."""
    for cut in range(len(words) - 1, 0, -1) if most > 1 else ():
        inner = look_up(" ".join(words[:cut]), only=only)
        if inner is None or all(each.needs == Needs.STATE for each in inner.alone):
            continue
        outer = look_up(" ".join(words[cut:]), only=only)
        rest = [outer] if outer else _split_at_spaces(words[cut:], only, most - 1)
        if rest and _lies_in(inner, rest[0]):
            return [inner, *rest]
    return []


def _lies_in(inner: Name, outer: Name) -> bool:
    holds = divisions().holds
    return any(
        holds(area.division, each.division) and (each.town or each.division != area.division)
        for area in outer.areas
        for each in inner.towns + inner.areas
    )


def _split_at_joiners(part: str, only: str) -> list[Mention]:
    """Such as "Dallas-Fort Worth". The pieces of an unknown "Villers-sur-Coudun" are not names, though."""
    pieces = [piece for piece in _JOINER.split(part.strip()) if piece.strip()]
    # The "la" of Aix-la-Chapelle is not Los Angeles.
    telling = (
        [piece for piece in pieces if len(piece.strip()) > 3 or piece.isupper()] if len(pieces) > 1 else []
    )
    likeliest = [name.alone[0] for piece in telling for name in _read_part(piece, only) if name]
    has_anchor = any(
        not each.needs and each.kind != "part" and each.population >= 2 * CITY_POPULATION
        for each in likeliest
    )
    return [name for piece in telling for name in _read_part(piece, only)] if has_anchor else []
