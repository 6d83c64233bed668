"""The rules by which raw tags become a corpus's tags."""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from lsprof.arguments import as_list
from lsprof.corpus.list_names import ListNames
from lsprof.corpus.report import EXAMPLES, Report
from lsprof.corpus.spelling import fold, possible_singulars, singular, tidy

STOP_WORD = "nothing but stop words, digits or punctuation"
OWN_STOP_WORD = "named as a stop word"
BLANK = "nothing but invisible characters"
SPELLING = "differs in case, spacing or Unicode form"
PLURAL = "the plural or singular of another tag"
_PLURAL_LEAD = 5
FOREIGN = "not English (--keep-non-english keeps it)"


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

    @cached_property
    def _stop_words(self) -> set[str]:
        return set(map(fold, self.stop_words))

    @cached_property
    def _protected(self) -> set[str]:
        return set(map(fold, self.protected))

    @cached_property
    def _aliases(self) -> dict[str, str]:
        """Each folded alias with the end of its chain. A circle ends at the name that sorts first."""
        steps = {fold(old): fold(new) for old, new in self.aliases.items()}
        ends = {}
        for start in steps:
            chain = [start]
            while chain[-1] in steps and steps[chain[-1]] not in chain:
                chain.append(steps[chain[-1]])
            ends[start] = min(chain[chain.index(steps.get(chain[-1], chain[-1])) :])
        return ends

    @cached_property
    def _lists(self) -> ListNames:
        return ListNames(self._stop_words, self._aliases, self._protected)

    def keys(self, label: str, known: Container[str]) -> tuple[list[str], str]:
        """The folded tags of a label, and the rule that changed or dropped it.

        A whole tag is made singular only where that singular is `known`.
        """
        key = fold(label)
        if not key:
            return [], BLANK
        if key in self._aliases:
            return [self._aliases[key]], "an alias"
        if self.text == "lists" and key not in self._protected:
            terms = self._lists.terms(label)
            if terms and not self.keep_non_english and self._lists.is_foreign(label):
                return [], FOREIGN
            return terms, "made into words and bigrams" if terms else STOP_WORD
        if key in self._stop_words:
            return [], OWN_STOP_WORD
        # The dictionary is slow to load, so it is asked only where its answer could matter.
        could_merge = key not in self._protected and any(one in known for one in possible_singulars(key))
        if could_merge and singular(key) != key and singular(key) in known:
            keys, rule = self.keys(singular(key), ())
            return keys, rule or PLURAL
        return [key], ""

    def whole(self, text: str) -> str:
        """The one tag that `text` would be if it were not cut into words."""
        runs = self._lists.phrases(text) if self.text == "lists" else []
        return " ".join(runs[0]) if len(runs) == 1 else fold(text)

    def apply(self, labels: Mapping[str, int], report: Report) -> list[list[str]]:
        """The tags of each raw label, given how often each occurs. The report learns every label's fate."""
        known = set(map(fold, labels)) if self.text == "tags" else set()
        outcomes = {label: self.keys(label, known) for label in labels}
        # Among equally common spellings, lower case comes first.
        by_use = sorted(sorted(labels, reverse=True), key=labels.__getitem__, reverse=True)
        spellings: dict[str, str] = {}
        if self.text == "tags":
            spellings = {fold(new): new for new in self.aliases.values()} | _spellings(
                by_use, labels, outcomes
            )
        tags = {label: [tidy(spellings.get(key, key)) for key in outcomes[label][0]] for label in labels}

        counts: Counter[tuple[str, str]] = Counter()
        examples = defaultdict(list)
        for label in by_use:
            keys, rule = outcomes[label]
            if not keys:
                fate, example = ("dropped", rule), label
            elif tags[label] == [label] or spellings.get(keys[0]) == label:
                fate, example = ("kept", ""), label
            else:
                if rule in ("", PLURAL):
                    rule = SPELLING if fold(label) == fold(tags[label][0]) else PLURAL
                fate, example = ("merged", rule), f"{label} → {', '.join(tags[label])}"
            counts[fate] += 1
            if counts[fate] <= EXAMPLES:
                examples[fate].append(example)
        for fate in sorted(counts, key=lambda fate: (("kept", "merged", "dropped").index(fate[0]), fate[1])):
            report.add("raw tags", *fate, counts[fate], examples[fate])
        return [tags[label] for label in labels]


def _spellings(
    by_use: list[str], uses: Mapping[str, int], outcomes: Mapping[str, tuple[list[str], str]]
) -> dict[str, str]:
    """The commonest spelling of each whole tag. It is singular, unless that is as rare as "oldie" is."""
    best: dict[str, dict[str, str]] = {"": {}, PLURAL: {}}
    for label in by_use:
        keys, rule = outcomes[label]
        if keys and rule in best:
            best[rule].setdefault(keys[0], label)
    return {
        key: many if uses[many := best[PLURAL].get(key, one)] > _PLURAL_LEAD * uses[one] else one
        for key, one in best[""].items()
    }
