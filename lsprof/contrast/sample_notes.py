"""Who was counted in a comparison, who was set aside, and what is still assumed."""

import numpy as np

from lsprof.arguments import as_list
from lsprof.contrast.groups import Sample
from lsprof.contrast.phrases import counted, listed, sizes
from lsprof.errors import option
from lsprof.geo import Place
from lsprof.units import say_distance


def describe(sample: Sample) -> list[str]:
    notes = [region.note for region in sample.regions if region and region.note]
    notes.append(_counted(sample))
    notes += _outside(sample) if sample.by else _overlap(sample)
    return notes + _repeats(sample)


def _counted(sample: Sample) -> str:
    sentence = f"Users counted: {sizes(sample.users)}."
    if any(isinstance(region, Place) for region in sample.regions):
        radius = say_distance(sample.settings.band, sample.settings.unit)
        sentence += f" A town or point takes those within {radius}."
    return sentence


def _outside(sample: Sample) -> list[str]:
    outside = int((sample.group < 0).sum()) - sample.set_aside
    return [f"Left out: {counted(outside, 'user')} with no {sample.by}."] if outside else []


def _overlap(sample: Sample) -> list[str]:
    places = np.zeros(len(sample.group), int)
    for region in filter(None, sample.regions):
        places[region.rows(sample.corpus.positions, sample.settings)] += 1
    if shared := int((places > 1).sum()):
        return [f"Places overlap: {counted(shared, 'user')} counted only in the nearest or smallest."]
    return []


def _repeats(sample: Sample) -> list[str]:
    if sample.counts_repeats:
        return ["Every user counts, so the tests assume that none is a copy of another."]
    notes = []
    has_groups = sample.corpus.users["group"].ne("").any()
    if has_groups:
        titles = sample.corpus.report.columns.get("group") if sample.corpus.report else None
        notes.append(
            f"Each {listed(as_list(titles or 'group'))} counts once in a place, by one of its users drawn at "
            f"random, which sets aside {counted(sample.same_group, 'user')}."
        )
    if sample.twins:
        notes.append(
            f"Set aside as a chain or duplicates: {counted(sample.twins, 'user')} with the same tags, and "
            "the same name or point, as another in their place."
        )
    if sample.copies:
        notes.append(
            f"Set aside as copies: {counted(sample.copies, 'user')} with the same tags as another in "
            "their place, beyond what chance explains."
        )
    if sample.set_aside:
        notes.append(f"To count them too, use {option('count_repeats', True)}.")
    if has_groups:
        return [*notes, "Different groups are assumed independent."]
    return [
        *notes,
        "Users are assumed independent, exact copies apart. If they share hosts or chains, name that column "
        f"({option('group_column')}) when the file is read.",
    ]
