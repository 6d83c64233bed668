"""Plotly figures of the engine's results. The dashboard draws these same ones."""

from lsprof.charts.areas import area_map
from lsprof.charts.colouring import Colouring, colour_leading_tags, colour_shares
from lsprof.charts.differences import difference_intervals, likeness_heat_map, share_gaps
from lsprof.charts.evaluation import calibration_curve, estimates, labelling_curve, radius_curve
from lsprof.charts.forest import forest_branch, forest_overview
from lsprof.charts.forest_print import forest_svg
from lsprof.charts.predictions import prediction_bars
from lsprof.charts.report import comparison_report, typical_report
from lsprof.charts.similarity import similarity_bars, weight_curve
from lsprof.charts.sizes import count_bars
from lsprof.charts.style import BLUE, GREY, place_colours, rgb
from lsprof.charts.surface import colour_surface
from lsprof.charts.tree import ROW_HEIGHT, local_tree, tree_outline
from lsprof.charts.typical import distinctive_tags, typical_chart, typical_heat_map

__all__ = [
    "BLUE",
    "GREY",
    "ROW_HEIGHT",
    "Colouring",
    "area_map",
    "calibration_curve",
    "colour_leading_tags",
    "colour_shares",
    "colour_surface",
    "comparison_report",
    "count_bars",
    "difference_intervals",
    "distinctive_tags",
    "estimates",
    "forest_branch",
    "forest_overview",
    "forest_svg",
    "labelling_curve",
    "likeness_heat_map",
    "local_tree",
    "place_colours",
    "prediction_bars",
    "radius_curve",
    "rgb",
    "share_gaps",
    "similarity_bars",
    "tree_outline",
    "typical_chart",
    "typical_heat_map",
    "typical_report",
    "weight_curve",
]
