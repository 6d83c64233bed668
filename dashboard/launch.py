"""Start the dashboard from Python, on a corpus that is already open."""

import socket
import tomllib
from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import Any

from lsprof import Corpus
from lsprof.dashboard import corpora
from lsprof.dashboard.origins import host_name
from lsprof.errors import InputError, option


def serve(
    corpus: Corpus, port: int | None = None, open_browser: bool = True, host_names: Sequence[str] = ()
) -> None:
    """Serve on 127.0.0.1 until interrupted. `host_names` are the further names that a proxy may use."""
    config = dict(
        _flattened(tomllib.loads((files("lsprof.dashboard") / ".streamlit/config.toml").read_text()))
    )
    config["server.allowedHosts"] += map(host_name, host_names)
    config["server.headless"] = not open_browser
    if port is not None:
        try:
            socket.create_server(("127.0.0.1", port)).close()
        except OSError as error:
            raise InputError(
                f"Port {port} cannot be used ({error.strerror}): choose another {option('port')}."
            ) from None
        config["server.port"] = port
    corpora.serve(corpus)
    corpora.served_session().start_training()
    from lsprof.dashboard.app import app

    app.run(config=config)


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        yield from (
            _flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]
        )
