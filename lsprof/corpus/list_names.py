"""The paper's text pipeline: from the name of a list to its tags."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from itertools import pairwise

from lsprof.corpus.language import is_foreign
from lsprof.corpus.spelling import fold, singular, tidy

# Words that name no topic. Stock lists will not do: they hold ai, it, us, web, research and new.
STOP_WORDS = frozenset(
    """a about account all also amazing an and are as at awesome be best by cool etc fav fave favorite
    favourite folks follow followed follower following for from good great i in interesting is like list
    me misc miscellaneous more must my nice of on or other our peep people ppl related some stuff that
    the thing this to top tweep tweeps tweeter twitter very we who with you your""".split()  # noqa: SIM905
)
# Terms that stay one tag, however they are cased, spaced or hyphenated.
PROTECTED = (
    *"""ios macos iphone ipad ebay youtube linkedin github javascript typescript wordpress devops nosql mysql
    postgresql phd saas paypal playstation tiktok node.js asp.net ecommerce esports""".split(),  # noqa: SIM905
    *("new york", "new jersey", "new orleans", "new mexico", "new zealand", "los angeles", "las vegas"),
    *(
        "san francisco",
        "san diego",
        "san antonio",
        "san jose",
        "hong kong",
        "united states",
        "hip hop",
        "sci fi",
    ),
)
_LONGEST_PROTECTED = 5  # words

_LETTER = r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0dff\u0e00-\u0eff])"  # \w lacks combining marks
# A word (with c++, c#, r&b and .net whole), or punctuation across which no bigram is made.
_TOKEN = re.compile(
    rf"(?<![^\W_])(?:\.net\b|\w&\w\b|\w#)|{_LETTER}+(?:\+\+)?|(?P<stop>[,;:|/&+()!?]|\s-\s)", re.IGNORECASE
)
_APOSTROPHE = re.compile(r"'s\b|'", re.IGNORECASE)


def _squash(text: str) -> str:
    return re.sub(r"[\s._/-]", "", text)


def _split_at_capitals(word: str) -> list[str]:
    """FoodDrink and NBAPlayers are two words each; iOS and DJs are one."""
    if word[1:].islower() or word.isupper():
        return [word]
    cuts = [
        at
        for at in range(2, len(word))
        if word[at].isupper()
        and (word[at - 1].islower() or (word[at + 1 : at + 2].islower() and word[at + 1 :] != "s"))
    ]
    return [word[start:end] for start, end in pairwise([0, *cuts, len(word)])]


class ListNames:
    """Splits names into words and bigrams. The words given must be folded."""

    def __init__(
        self, stop_words: Iterable[str], aliases: Mapping[str, str], protected: Iterable[str]
    ) -> None:
        self._protected = {_squash(term): term for term in (*PROTECTED, *protected)}
        self._stop_words = (STOP_WORDS | set(stop_words)) - set(protected)
        self._aliases = aliases

    def phrases(self, name: str) -> list[list[str]]:
        """The runs of cleaned words between stop words and punctuation."""
        runs: list[list[str]] = [[]]
        for words in self._clauses(name):
            for word in self._join_protected(words):
                plain = word if _squash(word) in self._protected else singular(word)
                if word in self._stop_words or plain in self._stop_words or word.isdigit():
                    runs.append([])
                else:
                    runs[-1].append(self._aliases.get(word, self._aliases.get(plain, plain)))
            runs.append([])
        return [run for run in runs if run]

    def terms(self, name: str) -> list[str]:
        """Each word and each pair of neighbouring words, once."""
        runs = self.phrases(name)
        bigrams = [f"{first} {second}" for run in runs for first, second in pairwise(run) if first != second]
        terms = [word for run in runs for word in run] + [self._aliases.get(pair, pair) for pair in bigrams]
        return [term for term in dict.fromkeys(terms) if term not in self._stop_words]

    def is_foreign(self, name: str) -> bool:
        """Whether a name is clearly not English. Names are short, so any doubt keeps one."""
        words = [word for clause in self._clauses(name) for word in self._join_protected(clause)]
        own = [word for word in words if _squash(word) in self._protected or word in self._aliases]
        return is_foreign([word for word in words if word not in own], len(own))

    def _clauses(self, name: str) -> list[list[str]]:
        clauses: list[list[str]] = [[]]
        for token in _TOKEN.finditer(_APOSTROPHE.sub("", unicodedata.normalize("NFKC", tidy(name)))):
            if token["stop"]:
                clauses.append([])
            else:
                clauses[-1] += map(fold, _split_at_capitals(token[0]))
        return clauses

    def _join_protected(self, words: list[str]) -> list[str]:
        joined, start = [], 0
        while start < len(words):
            ends = range(min(start + _LONGEST_PROTECTED, len(words)), start, -1)
            end = next((end for end in ends if "".join(words[start:end]) in self._protected), start + 1)
            word = "".join(words[start:end])
            joined.append(self._protected.get(word, word))
            start = end
        return joined
