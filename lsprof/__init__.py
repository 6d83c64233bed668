"""Location-sensitive folksonomies and user profiles from geo-tagged labels."""

import lazy_loader

__version__ = "0.2.0"

# The names in __init__.pyi load on first use, so that `lsprof --help` does not wait for pandas or numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
