"""When two texts are spellings of one tag."""

import re
import unicodedata
from functools import lru_cache

# Words that look like plurals but mean something else, or nothing, without their ending.
_NOT_PLURALS = frozenset(
    """aids angeles arms athletics bahamas blues christmas customs dallas diabetes ethics futures
    glasses goods humanities jeans kansas lens mars means news olympics operations premises relations
    rights sales series species states texas times vegas wales windows""".split()  # noqa: SIM905
)
_IRREGULAR = {
    "children": "child",
    "men": "man",
    "women": "woman",
    **{f"{word}s": word for word in ("api", "ceo", "comic", "critic", "cto", "dj", "ngo", "topic", "vc")},
}
# A gap inside a word or between words: "hip-hop", "st. louis", "rock 'n' roll". The edge of a word is none,
# so ".net", "a-" and "-5" keep their marks.
_GAP = re.compile(r"(?<=[^\W_])(?:[ _.'\-\u2010-\u2015]| [\-\u2010-\u2015] |[.'] | ')(?=[^\W_])")
_LAST_HYPHEN = re.compile(r"(?<=[^\W_])[_-](?=[^\W\d_]+$)")
# Encoding damage never leaves a small accented letter or a dash standing alone between ASCII characters.
_PLAINLY_SOUND = re.compile(r"(?:[ -~]++|[à-öø-ÿāăąćčđēėęěğīıłńňōőœřśşšūůűźżž–](?![^ -~]))*+")
_SPACED_SIGN = re.compile(r" ?([&/]) ?")


def tidy(text: str) -> str:
    """The text with its spacing, Unicode form and any encoding damage put right, and its case kept."""
    if not _PLAINLY_SOUND.fullmatch(text):
        import ftfy  # slow to load and to run

        text = ftfy.fix_text(text, unescape_html=False).replace("\u200b", "")
    return " ".join(text.split())


def fold(text: str) -> str:
    """The form in which tags are compared."""
    if text.isascii() and text.isprintable():
        return " ".join(text.lower().split())
    return " ".join(unicodedata.normalize("NFKC", tidy(text)).casefold().split())


def without_gaps(folded: str) -> str:
    """One form for "hip hop", "hip-hop" and "hiphop". A gap between digits stays, as 1.5 is not 15."""

    def closed(gap: re.Match[str]) -> str:
        between_digits = folded[gap.start() - 1].isdigit() and folded[gap.end()].isdigit()
        return gap[0] if between_digits else ""

    if (joined := folded.replace(" ", "")).isalpha():  # as most tags are
        return joined
    return _SPACED_SIGN.sub(r"\1", _GAP.sub(closed, folded))


def spaced(folded: str) -> str:
    """The form in which "wine-bars" has a last word for the dictionary to look up."""
    return _LAST_HYPHEN.sub(" ", folded)


def possible_singulars(phrase: str) -> list[str]:
    """What a folded phrase would be if its last word were an English plural."""
    head, space, word = phrase.rpartition(" ")
    if word in _IRREGULAR:
        return [head + space + _IRREGULAR[word]]
    if len(word) < 4 or word in _NOT_PLURALS or word.endswith(("ss", "us", "is", "ics")):
        return []
    endings = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"))
    return [phrase.removesuffix(old) + new for old, new in endings if word.endswith(old)]


@lru_cache(maxsize=100_000)
def singular(phrase: str) -> str:
    """A folded phrase with its last word made singular, where the dictionary knows that word as a plural."""
    options = possible_singulars(phrase)
    if not options:
        return phrase
    import simplemma

    word = phrase.rpartition(" ")[2]
    # Only a lemma that merely loses a plural ending counts, which leaves verbs and adjectives alone.
    lemma = phrase.removesuffix(word) + _IRREGULAR.get(word, simplemma.lemmatize(word, lang="en").casefold())
    return lemma if lemma in options else phrase
