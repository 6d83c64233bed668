"""Names that are not known offline, sent to the Nominatim service that the operator has named."""

import os
from functools import cache, lru_cache
from typing import Any
from urllib.parse import urlsplit

from lsprof.errors import InputError
from lsprof.geo.place import Place

CREDIT = "(© OpenStreetMap contributors)"


@cache
def _client(service: str) -> Any:
    """One throttled client for the whole process, as Nominatim's usage policy asks."""
    from geopy.extra.rate_limiter import RateLimiter
    from geopy.geocoders import Nominatim

    if not service.startswith(("http://", "https://")):
        raise InputError(f"LSPROF_GEOCODER must be an address that starts with https://, not {service!r}.")
    address = urlsplit(service)
    agent = f"lsprof {os.environ.get('LSPROF_CONTACT', '')}".strip()
    domain = address.netloc + address.path.rstrip("/")
    client = Nominatim(domain=domain, scheme=address.scheme, user_agent=agent, timeout=10)
    return RateLimiter(client.geocode, min_delay_seconds=1.0, max_retries=0, swallow_exceptions=False)


@lru_cache(maxsize=1000)
def search_online(service: str, text: str) -> Place | None:
    """The service's best match for the text, or None."""
    from geopy.exc import GeopyError

    geocode = _client(service)
    try:
        found = geocode(text)
        if found is None:
            return None
        # From the reply itself, as geopy takes a missing coordinate for 0.
        return Place(f"{found.address} {CREDIT}", float(found.raw["lat"]), float(found.raw["lon"]))
    except GeopyError as error:
        raise InputError(f"The geocoding service at {service} gave no answer ({error}).") from None
    except (AttributeError, LookupError, TypeError, ValueError):
        raise InputError(
            f"The geocoding service at {service} did not reply with a name and a position, as Nominatim does."
        ) from None
