"""The rules by which raw tags become a corpus's tags."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from lsprof.arguments import as_list
from lsprof.corpus.list_names import ListNames
from lsprof.corpus.spelling import fold, possible_singulars, singular, spaced, without_gaps

STOP_WORD = "nothing but stop words, digits or punctuation"
OWN_STOP_WORD = "named as a stop word"
BLANK = "nothing but invisible characters"
PLURAL = "the plural or singular of another tag"
ALIAS = "an alias"
FOREIGN = "not English"


@dataclass(frozen=True)
class Cleaning:
    """A corpus keeps its rules, so that a tag asked for later is cleaned as its own were."""

    text: str = "tags"
    stop_words: Sequence[str] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)
    protected: Sequence[str] = ()
    keep_non_english: bool = False

    def __post_init__(self) -> None:
        for name in ("stop_words", "protected"):
            object.__setattr__(self, name, as_list(getattr(self, name)))

    def key(self, text: str) -> str:
        """What the spellings of one tag have in common."""
        folded = fold(text)
        if self.text == "lists":
            return folded
        # No other key ends in a space, so a protected word merges with nothing.
        return f"{folded} " if folded in self._protected else without_gaps(folded)

    @cached_property
    def _stop_words(self) -> set[str]:
        return set(map(self.key, self.stop_words))

    @cached_property
    def _protected(self) -> set[str]:
        return set(map(fold, self.protected))

    @cached_property
    def _aliases(self) -> dict[str, str]:
        """Each alias's key with the end of its chain. A circle ends at the name that sorts first."""
        pairs = [(self.key(old), self.key(new)) for old, new in self.aliases.items()]
        # "hiphop=hip hop" only chooses a spelling, and must not hide "hip hop=rap".
        steps = {old: new for old, new in pairs if old == new} | {
            old: new for old, new in pairs if old != new
        }
        ends = {}
        for start in steps:
            chain = [start]
            while chain[-1] in steps and steps[chain[-1]] not in chain:
                chain.append(steps[chain[-1]])
            last = chain[-1]
            circle = chain[chain.index(steps[last]) :] if last in steps else [last]
            ends[start] = min(circle)
        return ends

    @cached_property
    def _lists(self) -> ListNames:
        return ListNames(self._stop_words, self._aliases, self._protected)

    def keys(self, label: str, known: Container[str]) -> tuple[list[str], str]:
        """The keys of a label's tags, and the rule that changed or dropped it.

        A whole tag is made singular only where the key of that singular is `known`.
        """
        key = self.key(label)
        if not key:
            return [], BLANK
        if key in self._aliases:
            return [self._aliases[key]], ALIAS
        if self.text == "lists" and key not in self._protected:
            terms = self._lists.terms(label)
            if terms and not self.keep_non_english and self._lists.is_foreign(label):
                return [], FOREIGN
            return terms, "made into words and bigrams" if terms else STOP_WORD
        if key in self._stop_words:
            return [], OWN_STOP_WORD
        if one := self._known_singular(label, known):
            keys, rule = self.keys(one, ())
            return keys, rule or PLURAL
        return [key], ""

    def _known_singular(self, label: str, known: Container[str]) -> str | None:
        folded = fold(label)
        if folded in self._protected or not folded.endswith(("s", "n")):
            return None
        phrase = spaced(folded)
        options = [one for one in possible_singulars(phrase) if self.key(one) in known]
        # The dictionary is slow to load, so it is asked only where its answer could matter.
        return singular(phrase) if options and singular(phrase) in options else None

    def whole(self, text: str) -> str:
        """The key of the one tag that `text` would be if it were not cut into words."""
        runs = self._lists.phrases(text) if self.text == "lists" else []
        return " ".join(runs[0]) if len(runs) == 1 else self.key(text)
