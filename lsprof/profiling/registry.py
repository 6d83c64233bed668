"""The models that have names. It imports none of them, so that `lsprof --help` stays quick."""

from importlib import import_module
from typing import TYPE_CHECKING

from lsprof.errors import require_choice

if TYPE_CHECKING:
    from lsprof.profiling.model import Model

# Each name's module in this package, and its class.
MODELS = {
    "boosted": ("boosted", "BoostedModel"),
    "paper": ("paper", "PaperModel"),
    "cf-knn": ("baselines", "NeighbourModel"),
    "popularity": ("baselines", "LocalPopularity"),
}
DEFAULT_MODEL = "boosted"


def model_class(name: str) -> type["Model"]:
    require_choice("model", name, MODELS)
    module, kind = MODELS[name]
    return getattr(import_module(f"lsprof.profiling.{module}"), kind)
