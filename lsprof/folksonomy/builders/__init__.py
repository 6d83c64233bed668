"""The ways to choose each tag's parent.

A builder is a module here with a function `build(weighted, measure)`, and a line in `settings.BUILDERS`.
"""

from importlib import import_module

from lsprof.errors import require_choice
from lsprof.folksonomy.edges import Edges
from lsprof.folksonomy.weighted import WeightedCorpus
from lsprof.settings import BUILDERS, MEASURES


def build(weighted: WeightedCorpus, measure: str, builder: str) -> Edges:
    require_choice("measure", measure, MEASURES)
    require_choice("builder", builder, BUILDERS)
    return import_module(f"{__name__}.{builder.replace('-', '_')}").build(weighted, measure)
