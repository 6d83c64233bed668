"""Plotly figures of the engine's results. The dashboard draws these same ones."""

from lsprof.charts.areas import area_map, leading_fills
from lsprof.charts.differences import difference_intervals, likeness_heat_map, share_gaps
from lsprof.charts.evaluation import calibration_curve, estimates, labelling_curve, radius_curve
from lsprof.charts.forest import MORE_ID, forest_overview, forest_svg
from lsprof.charts.predictions import prediction_bars
from lsprof.charts.report import comparison_report, typical_report
from lsprof.charts.similarity import similarity_bars, weight_curve
from lsprof.charts.sizes import count_bars
from lsprof.charts.style import BLUE, GREY, place_colours, rgb
from lsprof.charts.surface import (
    LegendEntry,
    cell_fills,
    clear_winners,
    legend_colours,
    map_legend,
    share_fills,
    surface_entries,
)
from lsprof.charts.tree import ROW_HEIGHT, local_tree, tree_outline
from lsprof.charts.typical import distinctive_tags, typical_chart, typical_heat_map

__all__ = [
    "BLUE",
    "GREY",
    "MORE_ID",
    "ROW_HEIGHT",
    "LegendEntry",
    "area_map",
    "calibration_curve",
    "cell_fills",
    "clear_winners",
    "comparison_report",
    "count_bars",
    "difference_intervals",
    "distinctive_tags",
    "estimates",
    "forest_overview",
    "forest_svg",
    "labelling_curve",
    "leading_fills",
    "legend_colours",
    "likeness_heat_map",
    "local_tree",
    "map_legend",
    "place_colours",
    "prediction_bars",
    "radius_curve",
    "rgb",
    "share_fills",
    "share_gaps",
    "similarity_bars",
    "surface_entries",
    "tree_outline",
    "typical_chart",
    "typical_heat_map",
    "typical_report",
    "weight_curve",
]
