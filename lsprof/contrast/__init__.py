"""What is typical of a region, what differs between regions, and how surely."""

from lsprof.contrast import headings, phrases, typical_wording, wording
from lsprof.contrast.groups import empty_places
from lsprof.contrast.intervals import similarity_intervals
from lsprof.contrast.partners import local_partners
from lsprof.contrast.typical import describe_typical

__all__ = [
    "describe_typical",
    "empty_places",
    "headings",
    "local_partners",
    "phrases",
    "similarity_intervals",
    "typical_wording",
    "wording",
]
