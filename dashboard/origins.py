"""Which pages may open a session, whatever a proxy does to the Host header."""

from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose


class HostFromOrigin:
    """Have Streamlit check the name in the visitor's address bar, the Origin, against the allowed hosts.

    Left to itself, Streamlit meets an Origin that differs from the Host by asking an outside service for
    this machine's address, and then refuses the visitor.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            headers = MutableHeaders(scope=scope)
            name = urlsplit(headers.get("origin", "")).netloc
            if "origin" in headers and name != headers.get("host"):
                if _allows_any_host():  # there is no list to tell a proxy from another site
                    return await WebSocketClose(code=1008)(scope, receive, send)
                headers["host"] = name
        await self._app(scope, receive, send)


def _allows_any_host() -> bool:
    allowed = st.get_option("server.allowedHosts")
    return not allowed or "*" in allowed


def host_name(given: str) -> str:
    """The bare name in what an operator typed, which may be a whole address with a port."""
    return urlsplit(given if "//" in given else f"//{given}").hostname or given
