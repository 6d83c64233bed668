import pytest

import lsprof


@pytest.fixture
def read(tmp_path):
    """Load a file with the given text or bytes."""

    def read(content, name="data.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return lsprof.load(path, **options)

    return read
