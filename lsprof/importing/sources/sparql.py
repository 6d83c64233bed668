"""A polite client for a SPARQL 1.1 endpoint: one query at a time, and waiting when told to."""

import json
import re
import textwrap
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http.client import HTTPException, IncompleteRead
from importlib.metadata import version
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from lsprof.errors import InputError, option

PUBLIC_ENDPOINT = "https://query.wikidata.org/sparql"
_PATIENCE_SECONDS = 70  # the service itself ends a query after 60
_DEFAULT_WAIT_SECONDS = 60
_LONGEST_WAIT_SECONDS = 900
_ATTEMPTS = 5
_RESUME = "Run the same command again later to resume."
_LONGEST_EXPLANATION = 300
_BUSY = (429, 500, 502, 503)
# Blazegraph names a Java exception, with status 500. QLever says "timed out", with the 429 of a rate limit.
_TIMED_OUT = re.compile(r"TimeoutException|timed out", re.IGNORECASE)

Rows = list[dict[str, str]]


class TooSlow(InputError):
    """The service gave up on a query. A smaller one may succeed."""


class QueryService:
    """A SPARQL endpoint. Its policy wants `contact`, an e-mail address or a URL, in the User-Agent."""

    def __init__(
        self, contact: str, endpoint: str = PUBLIC_ENDPOINT, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        if not (contact.isascii() and re.fullmatch(r"\S+@\S+\.\S+|https?://\S+", contact)):
            raise InputError(
                f"{option('contact')} must be an e-mail address or a URL at which Wikimedia can reach you."
            )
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
                wait = _pause_after(error, attempts_left)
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
        except (TimeoutError, IncompleteRead, ConnectionResetError) as error:
            raise TooSlow(f"The query service timed out. {_RESUME}") from error
        except (OSError, HTTPException) as error:
            raise InputError(
                f"Cannot reach {self.endpoint} ({getattr(error, 'reason', error)}). {_RESUME}"
            ) from error
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            # Results are streamed, so a query that runs out of time has already been answered with 200.
            if isinstance(error, ValueError) and body.lstrip().startswith(b"{"):
                raise TooSlow(f"The query service broke off its answer. {_RESUME}") from error
            raise InputError(f"{self.endpoint} did not answer with SPARQL results. {_RESUME}") from error


def _pause_after(error: HTTPError, attempts_left: int) -> float:
    """The seconds to wait before asking again. Raises where asking again would not help."""
    body = _body(error)
    if error.code == 504 or (error.code in _BUSY and _TIMED_OUT.search(body)):
        raise TooSlow(f"The query service timed out. {_RESUME}") from error
    if error.code not in _BUSY:
        refusal = f"The query service refused a query (HTTP {error.code}){_explanation(body)}."
        raise InputError(f"{refusal} The same command will resume the download.") from error
    wait = _seconds(error.headers.get("Retry-After"))
    if not attempts_left or wait > _LONGEST_WAIT_SECONDS:
        raise InputError(
            f"The query service is busy (HTTP {error.code}) and wants a pause of {wait:.0f} s. {_RESUME}"
        ) from error
    return wait


def _body(error: HTTPError) -> str:
    try:
        with error:
            return error.read().decode(errors="replace")
    except IncompleteRead as cut:
        return cut.partial.decode(errors="replace")
    except (OSError, HTTPException):
        return ""


def _explanation(body: str) -> str:
    """What the server said, as a short quotation of printable text with a leading colon; or nothing."""
    with suppress(ValueError, KeyError, TypeError):
        body = str(json.loads(body)["exception"])  # QLever
    if cause := re.search(r"\w+Exception: .*", body):  # Blazegraph first repeats the whole query
        body = cause[0]
    if body.lstrip().startswith("<"):
        body = re.sub(r"(?s)<(style|script).*?</\1>|<[^>]*>", " ", body)
    printable = "".join(letter if letter.isprintable() else " " for letter in body)
    words = textwrap.shorten(printable, _LONGEST_EXPLANATION)
    return f": “{words}”" if words else ""


def _seconds(retry_after: str | None) -> float:
    """Retry-After is a number of seconds or a date."""
    if retry_after and retry_after.strip().isdigit():
        return float(retry_after)
    try:
        return max((parsedate_to_datetime(retry_after or "") - datetime.now(UTC)).total_seconds(), 1)
    except (TypeError, ValueError):
        return _DEFAULT_WAIT_SECONDS
