"""Which columns hold the tags, by their titles and by what they hold."""

import math
import re
from collections import Counter
from dataclasses import dataclass

from lsprof.corpus.report import quoted, shorten
from lsprof.errors import option
from lsprof.importing.choosing import Chooser
from lsprof.importing.list_cells import items
from lsprof.importing.names import MISSING, has_word, plain, usual_for, words
from lsprof.importing.ticks import ticked_columns

_CERTAIN_TITLES = ("tag", "tags", "tagname", "listname", "listnames", "hashtag", "hashtags")
_VAGUE_TITLES = re.compile("[ck]ategor(?:y|ia|ie)$|label$|themes?$|amenity$")
_CERTAIN, _SPECIFIC, _VAGUE, _UNNAMED = 100.0, 3.0, 1.5, 1.0  # what a title multiplies the contents by
_ENOUGH_VARIETY = 8  # equally common tags
_FEW_ROWS = 20  # too few for tags to recur
_CLEAR_LEAD = 1.25
_SEPARATOR = re.compile(r"[|;；,，、،•\n<>]|:\s| [/·] ")
_HASHTAG = re.compile(r"(?:^|(?<=\s))#([^\W\d]\w*)")
_CONTACT = re.compile(r"\S@\S+\.\w|://|www\.|^\+?[\d ()./-]{7,}$")
_NOT_A_TAG = re.compile(r"\d{3}|\d ?[:/.-] ?\d|(?i:\d[ap]m\b)|^[\W\d_]*$|(?:\S+\s+){5}|.{50}|[{}]")


@dataclass(frozen=True)
class Candidate:
    """Columns that could be the tags. One that is not `sure` is only offered."""

    columns: list[str]
    example: str
    score: float
    sure: bool
    has_title: bool = False

    def __str__(self) -> str:
        more = f" and {len(self.columns) - 1} like it" if len(self.columns) > 1 else ""
        return f"{self.columns[0]!r}{more} (such as {shorten(self.example[:50])!r})"


def choose_tags(chooser: Chooser) -> tuple[list[str], list[Candidate]]:
    """The columns of tags, if that is clear, and the other candidates, the likeliest first."""
    if "tag_column" in chooser.options:
        return chooser.named("tag"), []
    marked_by_format = [name for name in chooser.table.tag_columns if name in chooser.free]
    if known := chooser.earlier("tag") or marked_by_format:
        return known, []
    candidates = sorted(_candidates(chooser), key=lambda candidate: -candidate.score)
    sure = [candidate for candidate in candidates if candidate.sure]
    is_tied = len(sure) > 1 and sure[0].score < _CLEAR_LEAD * sure[1].score
    if not sure or (is_tied and not sure[0].has_title and not sure[1].has_title):
        return [], candidates[:4]
    best = sure[0]
    rivals = [each for each in candidates if each.has_title or each.sure or each.score > best.score]
    rivals = [each for each in rivals if each is not best][:3]
    is_plain = plain(best.columns[0]) in _CERTAIN_TITLES
    replaces_earlier = chooser.work.decided["columns"].get("tag") and not is_plain
    if rivals or replaces_earlier or not usual_for("tag", best.columns):
        others_text = f", not {', '.join(map(str, rivals))}" if rivals else ""
        chooser.work.note(f"Took {best} for the tags{others_text}; {option('tag_column')} changes that.")
    return best.columns, rivals


def _candidates(chooser: Chooser) -> list[Candidate]:
    ticked = ticked_columns(chooser, [name for name in chooser.free if not usual_for("tag", [name])])
    usual = usual_for("tag", chooser.free)
    families: dict[str, list[str]] = {}  # `Skill 1` and `Skill 2` are one candidate
    for name in dict.fromkeys(usual + chooser.free):
        if name not in ticked and (name in usual or chooser.values(name)):
            family = re.sub(r"\d+\W*$", "#", name) if has_word(name, "tag") else name
            families.setdefault(family, []).append(name)
    found = [_weigh(chooser, columns) for columns in families.values()]
    ticked = [name for name in ticked if not has_word(name, "status")]
    found = [candidate for candidate in found if candidate.score > 0]
    # A flag that is the same on every row, such as `hasCoordinate`, tells no users apart.
    varying = [name for name in ticked if len(set(chooser.sample[name])) > 1]
    if len(varying) > 1 or (not found and sum(bool(chooser.values(name)) for name in ticked) > 1):
        example = ", ".join(sorted({cell for name in ticked for cell in chooser.values(name)[:20]}))
        found.append(Candidate(ticked, example, 2 * _variety([1] * len(varying)), sure=True))
    return found


def _variety(counts: list[int]) -> float:
    """From 0 for a single value, up to 1."""
    total = sum(counts)
    entropy = -sum(count / total * math.log(count / total) for count in counts)
    return min(entropy / math.log(_ENOUGH_VARIETY), 1)


def _pieces(cell: str) -> list[str]:
    found = [tag for tag, _ in items(cell)] if cell[0] == "[" else _SEPARATOR.split(cell)
    return [piece.strip() for piece in found if piece.strip().lower() not in ("", *MISSING)]


def holds_lists(cells: list[str]) -> bool:
    """Whether many cells are cut into pieces that recur in other cells, unlike "Smith, J." or a sentence."""
    rows = [{piece.casefold() for piece in _pieces(cell)} for cell in set(cells)]
    uses = Counter(piece for row in rows for piece in row)
    cut = [piece for row in rows if len(row) > 1 for piece in row]
    pairs = sum(len(row) == 2 for row in rows)
    are_pairs = pairs > 0.9 * len(rows) and sum("," in cell for cell in cells) > 0.9 * len(cells)
    recurs = sum(uses[piece] > 1 for piece in cut) >= 0.3 * len(cut)
    return len(cut) >= max(0.3 * len(rows), 2) and recurs and not are_pairs


def _is_full_name(text: str) -> bool:
    parts = text.split()
    return 2 <= len(parts) <= 3 and all(part[0].isupper() for part in parts)


def _weigh(chooser: Chooser, columns: list[str]) -> Candidate:
    """Tags are short words that recur, on most rows, in some variety, and best several to a row."""
    title = columns[0]
    rows = list(zip(*(chooser.sample[name] for name in columns), strict=True))
    rows = rows[:: 1 + len(rows) // 500]
    cells = ["|".join(filter(None, row)) for row in rows if any(row)]
    example = next(iter(cells), "")
    if has_hashtags := chooser.mostly(title, _HASHTAG.search):
        cells = ["|".join(_HASHTAG.findall(cell)) for cell in cells]
    filled = (len(cells) + 0.01) / (len(rows) + 1)  # a column may be filled only further down
    is_usual = bool(usual_for("tag", columns))
    is_hinted = has_word(title, "tag") and words(title)[-1] not in ("id", "ids", "url", "count")
    if plain(title) in _CERTAIN_TITLES:
        return Candidate(columns, example, _CERTAIN * filled, sure=True, has_title=True)
    is_personal = has_word(title, "personal") and not is_usual and not is_hinted
    if (
        is_personal
        or (chooser.mostly(title, _CONTACT.search) and not has_hashtags)
        or chooser.label_of(title)
    ):
        return Candidate(columns, example, 0, sure=False)

    pieces = list(filter(None, map(_pieces, cells)))
    uses = Counter(piece.casefold() for row in pieces for piece in set(row))
    tags = {piece: n for piece, n in uses.items() if not _NOT_A_TAG.search(piece)}
    if len(rows) >= _FEW_ROWS:
        tags = {piece: n for piece, n in tags.items() if n > 1}
    coverage = sum(sum(piece.casefold() in tags for piece in row) / len(row) for row in pieces) / max(
        len(rows), 1
    )
    is_list = len(columns) > 1 or holds_lists(cells)
    contents = coverage * _variety(list(tags.values())) * (2 if is_list else 1)
    if is_usual:
        weight = _VAGUE if _VAGUE_TITLES.match(plain(title)) else _SPECIFIC
        are_names = len(rows) >= _FEW_ROWS and not tags and chooser.mostly(title, _is_full_name)
        return Candidate(columns, example, weight * max(contents, 0.05 * filled), not are_names, True)
    # Names of people recur as tags do. Without a title to go by, only lists of other words are taken.
    names = [piece for row in pieces for piece in row if _is_full_name(piece)]
    are_plurals = 3 * sum(name.endswith("s") for name in names) > 2 * len(names)  # as "Horror Movies"
    are_names = 3 * len(names) > 2 * uses.total() and not are_plurals
    is_wikidata_label = words(title)[-1:] == ["label"]
    if is_hinted and not (is_wikidata_label and are_names):
        is_plural = words(title)[-1].endswith("s") or is_list
        score = _VAGUE * max(contents, 0.05 * filled * is_plural)
        return Candidate(columns, example, score, is_plural or contents >= 0.1, True)
    return Candidate(columns, example, _UNNAMED * contents, is_list and contents >= 0.5 and not are_names)


def offer(candidates: list[Candidate]) -> str:
    """A sentence (with its leading space) that offers columns, or nothing."""
    return f" Tags could be in {' or '.join(map(str, candidates))}." if candidates else ""


def blank_missing_cells(chooser: Chooser, column: str, user_column: str | None) -> None:
    """A cell of just NA is a blank among lists, or if other columns have it too. Else it may be Namibia."""
    others = [name for name in chooser.sample if name not in (column, user_column)]
    is_from_r = any("NA" in chooser.sample[name] for name in others) and "NA" in chooser.sample[column]
    if is_from_r or holds_lists(chooser.values(column)[:500]):
        table = chooser.table
        is_missing = f"lower(trim({table.texts[column]})) IN {MISSING}"
        count, texts = chooser.work.row(
            f"SELECT count(*), min(DISTINCT {table.key(column)}, 3) FROM {table.view} WHERE {is_missing}"
        )
        if count:
            table.texts[column] = f"if({is_missing}, NULL, {table.texts[column]})"
            chooser.work.note(f"Read {count:,} cells of {column!r} that hold just {quoted(texts)} as blank.")
