"""What separates the tags in a column's cells, judged from a sample of them."""

import re
from collections import Counter
from itertools import pairwise

from lsprof.corpus.report import quoted
from lsprof.errors import option
from lsprof.importing.names import plain
from lsprof.importing.workspace import Workspace

_FEWEST_COMMA_LISTS = 2  # one may be a tag such as "food, drink"
# The least likely to be part of a tag comes first.
_SEPARATORS = ("|", ";", "；", "\n", "•", " · ", "、", "，", "،", ",", ":", " / ")
_CONJUNCTION = re.compile(r"(?:^| )(?:&|and|or) ")
_FEWEST_PHRASE_CELLS = 3
Sample = list[tuple[str, int]]  # distinct cells, and how many rows have each


def share_matching(sample: Sample, pattern: str) -> float:
    matches = re.compile(pattern).search
    return sum(n for cell, n in sample if matches(cell)) / max(sum(n for _, n in sample), 1)


def _recurrence(sample: Sample, separator: str) -> float:
    """The share of the pieces that also occur in another cell: high for tags, low for parts of a phrase."""
    pieces = [{piece.strip().casefold() for piece in cell.split(separator)} - {""} for cell, _ in sample]
    cells_with = Counter(piece for cell in pieces for piece in cell)
    cut = [
        piece for (cell, _), found in zip(sample, pieces, strict=True) if separator in cell for piece in found
    ]
    return sum(cells_with[piece] > 1 for piece in cut) / max(len(cut), 1)


def cut_sample(sample: Sample, marks: list[str]) -> Sample:
    cut = re.compile("|".join(map(re.escape, marks))).split
    return [(text.strip().lstrip("_"), n) for cell, n in sample for text in cut(cell) if text.strip()]


def _also_separates(sample: Sample, marks: list[str], mark: str) -> bool:
    """Whether what lies between `mark`s is nearly always a tag by itself, as when people type differently."""
    pieces = {text.casefold() for text, _ in cut_sample(sample, marks)}
    joined = [(text, 1) for text in pieces if mark in text]
    parts = [text in pieces for text, _ in cut_sample(joined, [mark])]
    return len(joined) >= (_FEWEST_COMMA_LISTS if mark == "," else 1) and sum(parts) >= 0.8 * len(parts)


def phrases_with_commas(sample: Sample) -> list[str]:
    """Tags such as "Beer, Wine & Spirits": pieces that never occur apart, and that end as an enumeration."""
    rows = [[piece.strip() for piece in cell.split(",")] for cell, _ in sample]
    uses = Counter(piece for row in rows for piece in row)
    neighbours = Counter(pair for row in rows for pair in pairwise(row))
    before = {b: a for (a, b), n in neighbours.items() if uses[a] == uses[b] == n >= _FEWEST_PHRASE_CELLS}
    phrases = []
    for last in filter(_CONJUNCTION.search, before):
        run = [last]
        while run[0] in before:
            run.insert(0, before[run[0]])
        phrases.append(", ".join(run))
    return [phrase for phrase in phrases if any(phrase in cell for cell, _ in sample)]


def _are_words(work: Workspace, column: str, sample: Sample) -> bool:
    """Whether spaces part the tags, as on Flickr: many words to a cell, or more mixtures than words."""
    if (
        not plain(column).endswith("s")
        or share_matching(sample, r"\S \S") < 0.5
        or _recurrence(sample, " ") < 0.5
    ):
        return False
    words = [word for word, _ in cut_sample(sample, [" "])]
    are_many = len(words) >= 3 * len(sample) or len(set(words)) < len(sample)
    if (
        are_many
        and plain(column) in ("tags", "hashtags", "keywords")
        and share_matching(sample, "[A-Z]") < 0.5
    ):
        return True
    work.note(f"Kept the cells of {column!r} whole; {option('split', ' ')} would make each word a tag.")
    return False


def find_separators(work: Workspace, column: str, sample: Sample, one_row_a_user: bool) -> list[str]:
    text = "".join(cell for cell, _ in sample)
    shares = {
        mark: share_matching(sample, rf"\S\s*{re.escape(mark)}\s*\S") if mark in text else 0
        for mark in _SEPARATORS
    }
    plural = plain(column).endswith("s")

    def separates(mark: str) -> bool:
        share, recurs = shares[mark], _recurrence(sample, mark) >= 0.3
        if mark == ":":  # key:value, 16:9 and times of day are far commoner than lists with colons
            return (
                recurs and share_matching(sample, r":\s+\D") >= 0.5 and share_matching(sample, ":.*:") >= 0.3
            )
        if mark == " / ":  # "Funk / Soul" is one genre
            return share >= 0.3 and _recurrence(sample, mark) >= 0.8
        if one_row_a_user:
            return mark in "|;；•、" or plural or recurs or (share >= 0.5 and mark != ",")
        if share >= 0.5:
            return mark != "," or plural or recurs
        return recurs and (plural or mark == "|")

    fitting = [mark for mark, share in shares.items() if share and separates(mark)]
    best = next((mark for mark in fitting if 4 * shares[mark] >= max(map(shares.__getitem__, fitting))), None)
    if not any(shares.values()) and one_row_a_user and _are_words(work, column, sample):
        best = " "
    marks = [best] if best else []
    if best:
        for mark in [mark for mark in _SEPARATORS if shares[mark] and mark not in (best, ":", " / ")]:
            if _also_separates(sample, marks, mark):
                marks.append(mark)
        work.note(
            f"Split the cells of {column!r} at {quoted(marks)}; {option('split')} names another separator, "
            "or none."
        )
    elif rivals := [mark for mark, share in shares.items() if share > (0.2 if mark in (":", " / ") else 0)]:
        rival = rivals[0]
        example = quoted([next(cell for cell, _ in sample if rival in cell)])
        work.note(
            f"Kept cells of {column!r} such as {example} whole; {option('split', rival)} would split them."
        )
    return marks
