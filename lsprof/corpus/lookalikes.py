"""Pairs of tags whose names are nearly the same."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations

from anyascii import anyascii

from lsprof.corpus.spelling import fold, without_gaps

ACCENTS = "accents"
AND = "ways to write 'and'"
BRITISH = "British and American spelling"
ORDER = "word order"
ONE_LETTER = "one letter"
INITIALS = "initials"

_AND = re.compile(r"\s*[&+]\s*(?=\w)|(?<=\w)[ '-]+(?:and|n)[ '-]+(?=\w)")
_BRITISH = (("our", "or"), ("tre", "ter"), ("is(?=e|ation)", "iz"), ("gramme", "gram"), ("ll(?=ing|er)", "l"))
_SHORTEST_MISSPELT = 5  # letters; in a shorter word, one letter makes another word
_LONGEST_MISSPELT = 40
_MOST_ALIKE = 20  # names that share a form; more are a series, such as room a, room b, ...


def lookalikes(tags: Sequence[str]) -> dict[tuple[int, int], str]:
    """Each pair of columns whose names are alike, with the way in which they differ."""
    folded = [fold(tag) for tag in tags]
    plain = [anyascii(name).lower() if _is_latin(name) else name for name in folded]
    found: dict[tuple[int, int], str] = {}
    rules: dict[str, Callable[[str], Iterable[str]]] = {
        ACCENTS: lambda name: [without_gaps(name)],
        AND: lambda name: [without_gaps(_AND.sub("n", name))],
        BRITISH: lambda name: [without_gaps(_american(name))],
        ORDER: lambda name: [" ".join(sorted(_words(name)))],
        ONE_LETTER: lambda name: _without_a_letter(without_gaps(name)),
    }
    for difference, forms in rules.items():
        for pair in _sharing_a_form(plain, forms):
            if difference != ONE_LETTER or _is_misspelt(*(plain[column] for column in pair)):
                found.setdefault(pair, difference)
    columns = {without_gaps(name): column for column, name in enumerate(plain)}
    for column, name in enumerate(plain):
        words = _words(_AND.sub(" n ", name))
        initials = "".join(word[0] for word in words)
        # Two letters often match by chance, as tv and "tech videos" do, where a word is a tag of its own.
        is_telling = len(words) > 2 or (len(words) == 2 and not any(word in columns for word in words))
        if is_telling and initials.isalpha() and initials in columns:
            other = columns[initials]
            found.setdefault((min(column, other), max(column, other)), INITIALS)
    return found


def _is_latin(name: str) -> bool:
    return max(name, default="") < "\u0250"


def _words(name: str) -> list[str]:
    return [word for word in re.split(r"[ _/-]+", name) if word]


def _american(name: str) -> str:
    for british, american in _BRITISH:
        name = re.sub(rf"(?<=[a-z]{{3}}){british}", american, name)
    return name


def _without_a_letter(name: str) -> set[str]:
    """The name and its deletions. Names one edit apart share one of these."""
    if not _SHORTEST_MISSPELT <= len(name) <= _LONGEST_MISSPELT:
        return set()
    return {name, *(name[:at] + name[at + 1 :] for at in range(1, len(name)) if name[at].isalpha())}


def _sharing_a_form(names: list[str], forms: Callable[[str], Iterable[str]]) -> Iterator[tuple[int, int]]:
    groups = defaultdict(list)
    for column, name in enumerate(names):
        for form in forms(name):
            groups[form].append(column)
    for group in groups.values():
        if len(group) <= _MOST_ALIKE:
            yield from combinations(group, 2)


def _is_misspelt(one: str, other: str) -> bool:
    """Not if the words that differ are short or both in the dictionary, as writer and waiter are."""
    import simplemma

    differing = set(_words(one)) ^ set(_words(other))
    if len(differing) == 2 and min(map(len, differing)) < _SHORTEST_MISSPELT - 1:
        return False
    return not all(simplemma.is_known(word, "en") for word in differing)
