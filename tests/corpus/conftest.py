import pytest
from typer.testing import CliRunner

import lsprof
from lsprof.cli.main import app


@pytest.fixture
def read(tmp_path):
    """Load a file with the given text or bytes."""

    def read(content, name="data.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return lsprof.load(path, **options)

    return read


@pytest.fixture
def lsprof_command():
    def run(*arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result

    return run
