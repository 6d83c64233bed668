"""What the names of tags say about their parents: a *film actor* is an *actor*."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lsprof.corpus.spelling import fold

_WORD = re.compile(r"[^\W_]+[+#]*|&")
# "Rock music" is named for its first word. "Rhythm and blues" and "history of art" are not for their last.
_CLASS_NOUN = "music"
_CONJUNCTIONS, _PREPOSITIONS = {"and", "&", "n"}, {"of", "for", "in", "on", "with", "de"}
_SHORTEST_STEM = 3


class NameRelations(NamedTuple):
    """Pairs are given as `child * number of tags + parent`."""

    heads: np.ndarray  # the child's name ends in the words of the parent's
    parts: np.ndarray  # it holds the parent's in another way: *jazz fusion*, *synthpop*
    lengths: np.ndarray  # each name's letters, of which a head has fewer


def name_relations(names: Sequence[str]) -> NameRelations:
    words = [_words(name) for name in names]
    columns = defaultdict(list)
    for column, own in enumerate(words):
        columns["".join(own)].append(column)
    columns.pop("", None)
    heads, parts = [], []
    for child, own in enumerate(words):
        if own and _CONJUNCTIONS.isdisjoint(own):
            first = child * len(names)
            heads += [first + parent for key in _heads(own) for parent in columns.get(key, ())]
            parts += [first + parent for key in _parts(own) for parent in columns.get(key, ())]
    lengths = np.array([sum(map(len, own)) for own in words])
    return NameRelations(np.array(heads, np.int64), np.array(parts, np.int64), lengths)


def _words(name: str) -> list[str]:
    words = _WORD.findall(fold(name))
    return words[:-1] if words[1:] and words[-1] == _CLASS_NOUN else words


def _heads(words: list[str]) -> list[str]:
    if not _PREPOSITIONS.isdisjoint(words):
        return []
    return ["".join(words[start:]) for start in range(1, len(words))]


def _parts(words: list[str]) -> list[str]:
    """Each word, each run of first words, and the endings of the last word."""
    last = words[-1]
    endings = [last[start:] for start in range(_SHORTEST_STEM, len(last) - _SHORTEST_STEM + 1)]
    return [*words, *("".join(words[:end]) for end in range(2, len(words) + 1)), *endings]
