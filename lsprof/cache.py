"""Where results that are slow to make, and safe to lose, are kept between runs."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """The user's cache folder, or `LSPROF_CACHE` where that is set. It may not exist or be writable."""
    return Path(os.environ.get("LSPROF_CACHE") or user_cache_path("lsprof"))
