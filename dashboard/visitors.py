"""Knowing a browser again in another tab or after a reload, so that all its pages show one upload."""

import secrets
from collections.abc import Awaitable, Callable
from threading import Lock

import streamlit as st
from cachetools import TTLCache
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from lsprof.session import CorpusSession, Upload

_COOKIE = "lsprof-visitor"
_GONE = (
    "This link is to an upload, which is kept only for the browser that made it, and for an hour after its "
    "last use. Upload it again on Data."
)

# The only reference to each upload, so that one that is dropped here leaves memory.
_uploads: TTLCache[str, Upload] = TTLCache(maxsize=8, ttl=3600)
_in_use = Lock()


async def _greet(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
    response, path = await call_next(request), request.url.path
    if not response.headers.get("content-type", "").startswith("text/html") or path.startswith("/media/"):
        return response
    # Streamlit answers any path with its page, whose scripts are then not found below a second slash.
    if "/" in path.strip("/"):
        return RedirectResponse("/")
    if _COOKIE not in request.cookies:
        response.set_cookie(_COOKIE, secrets.token_urlsafe(), httponly=True, samesite="lax")
    return response


MIDDLEWARE = [Middleware(BaseHTTPMiddleware, dispatch=_greet)]


def visitor_id() -> str:
    """The browser's cookie or, where it has none, an id that lasts as long as the tab's connection."""
    return st.context.cookies.get(_COOKIE) or st.session_state.setdefault("visitor", secrets.token_urlsafe())


def current_upload() -> Upload | None:
    """This browser's upload, which is then kept for another hour."""
    visitor = visitor_id()
    with _in_use:
        _uploads.expire()
        if upload := _uploads.get(visitor):
            _uploads[visitor] = upload
    return upload


def keep_upload(upload: Upload | None) -> None:
    """Make `upload` this browser's, and forget its earlier one."""
    visitor = visitor_id()
    with _in_use:
        earlier = _uploads.pop(visitor, None)
        if upload:
            _uploads[visitor] = upload
    if earlier and earlier is not upload:
        earlier.close()


def upload_session() -> CorpusSession | None:
    upload = current_upload()
    return upload.reading.session if upload else None


def why_no_upload() -> str:
    """What to say where the view names an upload and `upload_session` gives none."""
    upload = current_upload()
    return f"{upload.name} is not read yet: Data says why, and lets you correct it." if upload else _GONE
