"""Who was counted in a comparison, who was set aside, and what is still assumed."""

import numpy as np

from lsprof.contrast.groups import Sample
from lsprof.contrast.phrases import counted, sizes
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
    outside = np.count_nonzero(sample.group < 0) - sample.same_group - sample.copies
    return [f"Left out: {counted(outside, 'user')} with no {sample.by}."] if outside else []


def _overlap(sample: Sample) -> list[str]:
    places = np.zeros(len(sample.group), int)
    for region in filter(None, sample.regions):
        places[region.rows(sample.corpus.positions, sample.settings)] += 1
    if shared := np.count_nonzero(places > 1):
        return [f"Places overlap: {counted(shared, 'user')} counted only in the nearest or smallest."]
    return []


def _repeats(sample: Sample) -> list[str]:
    if sample.counts_repeats:
        return ["Every user counts, so the tests assume that none is a copy of another."]
    notes = []
    if sample.copies:
        notes.append(
            f"Set aside as copies: {counted(sample.copies, 'user')} with the same tags as another in "
            "their place, beyond what chance explains."
        )
    if not sample.corpus.users["group"].ne("").any():
        return [
            *notes,
            "Users are assumed independent, exact copies apart. If they share hosts or chains, name "
            f"that column ({option('group_column')}) when the file is read.",
        ]
    column = sample.corpus.report and sample.corpus.report.columns.get("group")
    return [
        *notes,
        f"Each {column or 'group'} counts once in a place, by one of its users drawn at random, which sets "
        f"aside {counted(sample.same_group, 'user')}. Different ones are assumed independent.",
    ]
