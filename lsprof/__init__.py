"""Location-sensitive folksonomies and user profiles from geo-tagged labels."""

from importlib import import_module
from typing import Any

# Names load on first use, so that `lsprof --help` does not wait for NumPy, pandas or numba.
_HOMES = {
    "Corpus": "corpus.corpus",
    "Folksonomy": "folksonomy.tree",
    "InputError": "errors",
    "Locale": "folksonomy.locale",
    "Overview": "contrast.overview",
    "Place": "geo.place",
    "Profiler": "profiling.profiler",
    "Settings": "settings",
    "compare": "contrast.comparison",
    "demo": "simulation",
    "evaluate": "evaluation.experiment",
    "find_place": "geo.search",
    "load": "importing.loading",
    "simulate": "simulation",
    "tag_surface": "contrast.surface",
    "tune": "evaluation.tuning",
    "write_atlas": "folksonomy.atlas",
}
__all__ = [*_HOMES, "charts"]


def __getattr__(name: str) -> Any:
    if name == "charts":
        return import_module("lsprof.charts")
    if name not in _HOMES:
        raise AttributeError(f"module 'lsprof' has no attribute {name!r}")
    return getattr(import_module(f"lsprof.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
