"""Knowing a browser again after a reload, which ends its Streamlit session, so that its upload survives."""

import secrets
from collections.abc import Awaitable, Callable
from threading import Lock
from typing import Any

import streamlit as st
from cachetools import TTLCache
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

_COOKIE = "lsprof-visitor"
_KEPT = ("upload", "files")

_uploads: TTLCache[str, dict[str, Any]] = TTLCache(maxsize=8, ttl=3600)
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


def recall_upload() -> None:
    """Keep this session's upload for an hour; in a new session, take up the browser's last one."""
    visitor = st.context.cookies.get(_COOKIE)
    if not visitor:
        return
    with _in_use:
        _uploads.expire()
        if "upload" in st.session_state:
            _uploads[visitor] = {key: st.session_state[key] for key in _KEPT if key in st.session_state}
        elif visitor in _uploads and "files" not in st.session_state:
            for key, value in _uploads[visitor].items():
                st.session_state[key] = value
