"""What is typical of places, or a whole comparison, as a report that opens offline."""

from collections.abc import Sequence

from lsprof.charts.areas import area_map
from lsprof.charts.differences import difference_intervals
from lsprof.charts.forest import forest_overview
from lsprof.charts.html_page import Part, heading, page, paragraph, table
from lsprof.charts.similarity import similarity_bars
from lsprof.charts.style import place_colours
from lsprof.charts.tree import local_tree
from lsprof.charts.typical import typical_chart
from lsprof.contrast import headings, typical_wording, wording
from lsprof.contrast.comparison import Comparison
from lsprof.contrast.groups import Sample
from lsprof.contrast.intervals import similarity_intervals
from lsprof.contrast.typical import Typical
from lsprof.folksonomy.locale import Locale

_CHARTED_PAIRS = 20
_PAIRS_WITH_BARS = 6
_PLACES_IN_A_TITLE = 6
_OUTLINE_KEY = "Bars are each tag's similarity to its parent. ◆ has another parent globally, not by chance."
_SIMULATED = "This corpus is simulated: it shows how the method works, and nothing about real places."


def typical_report(typical: Typical, tag: str | None = None) -> str:
    """Write what is typical of places, with a map that names them, as one HTML page that opens offline.

    Parameters
    ----------
    typical : Typical
    tag : str, optional
        Report on this tag alone.

    Returns
    -------
    str
    """
    parts = [*_typical(typical, tag), heading("The map"), area_map(typical, tag)]
    return _report(typical.sample, tag, [*parts, *_method(typical.notes)])


def comparison_report(result: Comparison) -> str:
    """Write a comparison's charts and tables as one HTML page that opens offline.

    Parameters
    ----------
    result : Comparison
        The whole of one, or what `about` keeps of it.

    Returns
    -------
    str
    """
    tag, settings = result.only_tag, result.sample.settings
    parts = [
        *_typical(result.typical, tag),
        heading(headings.TITLES["pairs"]),
        paragraph(result.headline, "lead"),
    ]
    if len(result.differences):
        parts += _pairs(result)
    shifts, diff = result.shifts(neighbours=False), result.tree_diff()
    changes = diff.changes
    if tag is not None:
        shifts, changes = shifts[shifts["tag"] == tag], changes[changes["tag"] == tag]
    parts += [heading(headings.TITLES["shifts"]), table(headings.shifts_table(shifts))]
    parts += [
        heading(headings.TITLES["parents"]),
        paragraph(wording.describe_agreement(diff)),
        table(headings.parents_table(changes)),
    ]
    method = f"Shrinkage {settings.shrink:g}, similarity {result.measure}, tree builder {result.builder}."
    return _report(result.sample, tag, [*parts, *_method([*result.notes, method])])


def _report(sample: Sample, tag: str | None, parts: list[Part]) -> str:
    if sample.by is not None:
        places = f"By {sample.by}"
    elif len(sample.names) > _PLACES_IN_A_TITLE:
        places = f"{len(sample.names)} places"
    else:
        places = " against ".join(sample.names)
    title = f"{places}: {sample.corpus.title}" if tag is None else f"“{tag}”. {places}: {sample.corpus.title}"
    return page(title, [paragraph(_SIMULATED, "lead"), *parts] if sample.corpus.simulated else parts)


def _method(notes: list[str]) -> list[Part]:
    return [heading("Who was counted"), *map(paragraph, notes)]


def _typical(typical: Typical, tag: str | None) -> list[Part]:
    if tag is not None:
        shares = typical.shares(tag)
        lead = typical_wording.describe_tag(shares, typical.sample.names)
        return [
            heading(headings.TITLES["common"]),
            paragraph(lead, "lead"),
            table(headings.shares_table(shares)),
        ]
    parts: list[Part] = [heading(headings.TITLES["common"]), paragraph(typical.headline, "lead")]
    if len(found := typical.to_frame()):
        chart, key = typical_chart(typical)
        parts += [chart, paragraph(f"{key} {typical.summary} {typical_wording.TYPICAL_KEY}")]
        parts.append(table(headings.shares_table(found)))
    return parts


def _pairs(result: Comparison) -> list[Part]:
    """The largest differences, their similarities, and the trees around the first."""
    found = result.differences
    pairs = list(zip(found["tag_a"], found["tag_b"], strict=True))[:_PAIRS_WITH_BARS]
    focus = result.only_tag or pairs[0][0]
    locales = result.tree_locales(focus)
    method = (result.measure, result.builder)
    colours = place_colours(locale.name for locale in locales)
    parts: list[Part] = [
        paragraph(f"{result.summary} {wording.PAIRS_KEY}"),
        difference_intervals(found.head(_CHARTED_PAIRS), colours),
        table(wording.readable_pairs(found)),
        heading("Their similarities, with 95% intervals"),
        similarity_bars(similarity_intervals(locales, pairs, result.measure), colours),
    ]
    around = [local_tree(each, focus, *method, 14, colours[each.name]) for each in locales]
    whole = [forest_overview(each, None, *method, height=400, colour=colours[each.name]) for each in locales]
    parts += [heading(f"The trees around {focus}"), paragraph(_OUTLINE_KEY), *_side_by_side(locales, around)]
    return [*parts, heading("The whole forests"), *_side_by_side(locales, whole)]


def _side_by_side(locales: list[Locale], figures: Sequence[Part]) -> list[Part]:
    parts: list[Part] = ['<div class="trees">']
    for locale, figure in zip(locales, figures, strict=True):
        parts += [f"<div>{heading(locale.name, 3)}", figure, "</div>"]
    return [*parts, "</div>"]
