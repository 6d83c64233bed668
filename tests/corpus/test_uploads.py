import tempfile

import pytest

from lsprof import InputError
from lsprof.dashboard.uploads import Upload

TABLE = b"user,tag,lat,lon\n1,oil,29.76,-95.37\n"


def test_an_upload_has_no_name_on_disk_for_a_kill_to_leave(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    upload = Upload({"../../elsewhere.csv": TABLE})
    assert upload.read({}).tags.names == ["oil"]
    assert list(tmp_path.iterdir()) == []
    assert upload.read({"min_users": 1}).tags.names == ["oil"]


def test_two_tables_are_told_apart_by_name_and_a_simulation_stays_marked():
    files = {"My Users.csv": b"id,city\n1,Houston\n", "user_tags.tsv": b"id\ttag\n1\toil\n"}
    assert not Upload(files).read({}).simulated
    assert Upload(files | {"simulation.json": b"{}"}).read({}).simulated
    with pytest.raises(InputError, match="'users' and 'labels'"):
        Upload({"a.csv": TABLE, "b.csv": TABLE})
