"""The colours of a map of a tag's partners."""

from itertools import cycle

import numpy as np
import pandas as pd

from lsprof.charts.colouring import TAG_COLOURS, UNKNOWN, Colouring, Fill, by_class
from lsprof.charts.style import BLUE, VERMILION, rgb
from lsprof.contrast.surface import Surface

_FULL_LEAD = 0.3
# The change from the global value at which a pair's colour is full. It is fixed, so that noise stays pale.
_FULL_CHANGE = 0.3
_STEPS = 4


def colour_surface(surface: Surface) -> Colouring:
    """Colour each cell by its winning partner or, where there is only one, against the global similarity.

    Parameters
    ----------
    surface : Surface

    Returns
    -------
    Colouring
    """
    return _against_global(surface) if len(surface.partners) == 1 else _by_winner(surface)


def _against_global(surface: Surface) -> Colouring:
    change = (surface.cells["similarity"] - surface.cells["global_similarity"]).to_numpy()
    steps = np.round(change / _FULL_CHANGE * _STEPS).clip(-_STEPS, _STEPS).astype(int)
    return by_class(_STEPS - steps, [_step(step) for step in range(_STEPS, -_STEPS - 1, -1)])


def _step(step: int) -> tuple[str, Fill]:
    if not step:
        return "as globally", UNKNOWN
    end = {_STEPS: " or more", -_STEPS: " or less"}.get(step, "")
    fill = [*rgb(VERMILION if step > 0 else BLUE), 40 + 45 * abs(step)]
    return f"{step * _FULL_CHANGE / _STEPS:+.2f}{end}", fill


def _by_winner(surface: Surface) -> Colouring:
    legend = [(tag, [*rgb(colour), 220]) for tag, colour in zip(surface.partners, cycle(TAG_COLOURS))]
    winners = pd.Index(surface.partners).get_indexer(pd.Index(surface.clear_winners))
    fills, entries = by_class(
        np.where(winners < 0, len(legend), winners), [*legend, ("no clear winner", UNKNOWN)]
    )
    opacities = (70 + 150 * (surface.cells["lead"] / _FULL_LEAD).clip(upper=1)).round().astype(int).tolist()
    faded = zip(fills, opacities, winners, strict=True)
    return Colouring(
        [fill if winner < 0 else [*fill[:3], opacity] for fill, opacity, winner in faded], entries
    )
