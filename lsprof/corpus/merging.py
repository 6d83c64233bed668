"""From all the raw labels of a source to its tags: which spellings merge, and under which name.

More labels only ever merge tags, and never part them, which is what lets rows be added to a corpus.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from lsprof.corpus.cleaning import ALIAS, FOREIGN, PLURAL, Cleaning
from lsprof.corpus.report import EXAMPLES, Report
from lsprof.corpus.spelling import fold, tidy
from lsprof.errors import InputError, option

SPELLING = "differs in case, spacing, hyphens or Unicode form"
_FATES = ("kept", "merged", "dropped")
_PLURAL_LEAD = 5
_LABELS_AT_ONCE = 5_000

ShareDone = Callable[[float], None]
Outcomes = dict[str, tuple[list[str], str]]  # each label's keys, and the rule that gave them


def merge_labels(
    cleaning: Cleaning, uses: Mapping[str, int], report: Report, progress: ShareDone | None = None
) -> dict[str, list[str]]:
    """The tags of each raw label, given how often each occurs. The report learns their fates."""
    for old, new in cleaning.aliases.items():
        if not fold(new):
            raise InputError(
                f"The alias of {old!r} has no new name. To drop a tag, use {option('stop_words')}."
            )
    by_use = _commonest_first(uses)
    if cleaning.text == "tags":
        outcomes = _whole_tags(cleaning, by_use, progress)
        names = _names(cleaning, uses, outcomes)
    else:
        outcomes = {label: cleaning.keys(label, ()) for label in _reporting(by_use, progress)}
        names = {}
    tags = {label: [tidy(names.get(key, key)) for key in outcomes[label][0]] for label in uses}

    fates = defaultdict(list)
    for label in by_use:
        if uses[label]:
            fates[_fate(cleaning, label, tags[label], outcomes[label][1])].append(label)
    for fate, rule in sorted(fates, key=lambda each: (_FATES.index(each[0]), each[1])):
        labels = fates[fate, rule]
        examples = labels[:EXAMPLES]
        if fate == "merged":
            examples = [f"{label} → {', '.join(tags[label])}" for label in examples]
        remedy = f" ({option('keep_non_english', True)} keeps it)" if rule == FOREIGN else ""
        report.add("raw tags", fate, rule + remedy, len(labels), examples)
    return tags


def _commonest_first(uses: Mapping[str, int]) -> list[str]:
    """Among equally common spellings, lower case comes first, and a space before a hyphen or no gap."""
    return sorted(uses, key=lambda label: (-uses[label], not label.islower(), label.swapcase(), label))


def _reporting(labels: list[str], progress: ShareDone | None) -> Iterator[str]:
    for start in range(0, len(labels), _LABELS_AT_ONCE):
        if progress:
            progress(start / len(labels))
        yield from labels[start : start + _LABELS_AT_ONCE]


def _whole_tags(cleaning: Cleaning, labels: list[str], progress: ShareDone | None) -> Outcomes:
    own_keys = list(map(cleaning.key, labels))
    # A stop word counts even where it does not occur, or a later row could drop its plural.
    known = {*own_keys, *map(cleaning.key, [*cleaning.aliases.values(), *cleaning.stop_words])}
    outcomes = {label: cleaning.keys(label, known) for label in _reporting(labels, progress)}
    # The dictionary knows "wine bars" as a plural and not "winebars", which must go the same way.
    changed = {
        cleaning.key(label): outcomes[label] for label in sorted(each for each in labels if outcomes[each][1])
    }
    singulars = {key: keys for key, (keys, rule) in changed.items() if rule == PLURAL}
    for label, key in zip(labels, own_keys, strict=True):
        if key in changed:
            keys, rule = changed[key]
            outcomes[label] = singulars.get(keys[0], keys) if keys else keys, rule
    return outcomes


def _names(cleaning: Cleaning, uses: Mapping[str, int], outcomes: Outcomes) -> dict[str, str]:
    """The commonest spelling of each key. It is singular, unless that is as rare as "oldie" is."""
    chosen = {cleaning.key(new): new for new in cleaning.aliases.values()}
    plain: dict[str, str] = {}
    plural: dict[str, str] = {}
    for label, (keys, rule) in outcomes.items():  # the commonest first
        if not keys:
            continue
        if keys[0] in chosen:  # the alias says how to spell it, and the data how to case it
            if fold(label) == fold(chosen[keys[0]]):
                plain.setdefault(keys[0], label)
        elif rule != ALIAS:
            (plural if rule == PLURAL else plain).setdefault(keys[0], label)
    names = plural | chosen | plain
    for key, label in plural.items():
        if uses[label] > _PLURAL_LEAD * uses[names[key]]:
            names[key] = label
    return names


def _fate(cleaning: Cleaning, label: str, tags: list[str], rule: str) -> tuple[str, str]:
    if not tags:
        return "dropped", rule
    if tags == [label]:
        return "kept", ""
    if rule not in ("", PLURAL):
        return "merged", rule
    return "merged", SPELLING if cleaning.key(label) == cleaning.key(tags[0]) else PLURAL
