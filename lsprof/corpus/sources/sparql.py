"""A polite client for the Wikidata Query Service: one query at a time, and waiting when told to."""

import json
import re
import time
from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http.client import HTTPException, IncompleteRead
from importlib.metadata import version
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from lsprof.errors import InputError

PUBLIC_ENDPOINT = "https://query.wikidata.org/sparql"
_PATIENCE_SECONDS = 70  # the service itself ends a query after 60
_DEFAULT_WAIT_SECONDS = 60
_LONGEST_WAIT_SECONDS = 900
_ATTEMPTS = 5
_RESUME = "Run the same command again later to resume."

Rows = list[dict[str, str]]


class TooSlow(InputError):
    """The service gave up on a query. A smaller one may succeed."""


class QueryService:
    """A SPARQL endpoint. Its policy wants `contact`, an e-mail address or a URL, in the User-Agent."""

    def __init__(
        self, contact: str, endpoint: str = PUBLIC_ENDPOINT, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        if not (contact.isascii() and re.fullmatch(r"\S+@\S+\.\S+|https?://\S+", contact)):
            raise InputError("--contact must be an e-mail address or a URL at which Wikimedia can reach you.")
        if not endpoint.startswith(("http://", "https://")):
            raise InputError(f"The endpoint must be an http or https URL, not {endpoint!r}.")
        self.endpoint, self._sleep = endpoint, sleep
        self._headers = {
            "User-Agent": f"lsprof-bot/{version('lsprof')} ({contact}) Python-urllib",
            "Accept": "application/sparql-results+json",
        }

    def ask(self, query: str, waiting: Callable[[float], None] = lambda seconds: None) -> Rows:
        """The rows of an answer. `waiting` hears of each pause."""
        for attempts_left in reversed(range(_ATTEMPTS)):
            try:
                return self._send(query)
            except HTTPError as error:
                with error:
                    timed_out = error.code == 504 or b"TimeoutException" in error.read()
                if timed_out:
                    raise TooSlow(f"The query service timed out. {_RESUME}") from error
                wait = _seconds(error.headers.get("Retry-After"))
                if error.code not in (429, 500, 502, 503):
                    raise InputError(
                        f"The query service refused a query (HTTP {error.code}). {_RESUME}"
                    ) from error
                if not attempts_left or wait > _LONGEST_WAIT_SECONDS:
                    raise InputError(
                        f"The query service is busy (HTTP {error.code}) and wants a pause of {wait:.0f} s. "
                        + _RESUME
                    ) from error
                waiting(wait)
                self._sleep(wait)
        raise AssertionError("the last attempt returns or raises")

    def _send(self, query: str) -> Rows:
        request = Request(self.endpoint, urlencode({"query": query}).encode(), self._headers)
        body = b""
        try:
            with urlopen(request, timeout=_PATIENCE_SECONDS) as response:
                body = response.read()
            return [
                {name: cell["value"] for name, cell in row.items()}
                for row in json.loads(body)["results"]["bindings"]
            ]
        except HTTPError:
            raise
        except (TimeoutError, IncompleteRead) as error:
            raise TooSlow(f"The query service timed out. {_RESUME}") from error
        except (OSError, HTTPException) as error:
            raise InputError(
                f"Cannot reach {self.endpoint} ({getattr(error, 'reason', error)}). {_RESUME}"
            ) from error
        except (ValueError, KeyError, TypeError) as error:
            # A query that runs out of time after its first results has a stack trace appended to them.
            if b"TimeoutException" in body:
                raise TooSlow(f"The query service timed out. {_RESUME}") from error
            raise InputError(f"{self.endpoint} did not answer with SPARQL results. {_RESUME}") from error


def _seconds(retry_after: str | None) -> float:
    """Retry-After is a number of seconds or a date."""
    if retry_after and retry_after.strip().isdigit():
        return float(retry_after)
    try:
        return max((parsedate_to_datetime(retry_after or "") - datetime.now(UTC)).total_seconds(), 1)
    except (TypeError, ValueError):
        return _DEFAULT_WAIT_SECONDS
