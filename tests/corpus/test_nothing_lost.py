"""No save destroys a user's file, and no change to a returned table reaches the corpus."""

from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from command_line import run

import lsprof
from lsprof import InputError
from lsprof.corpus import store
from lsprof.corpus.cleaning import Cleaning

TABLE = pd.DataFrame({"user": ["a", "b", "c"], "tag": ["oil", "oil", "gas"], "lat": 29.76, "lon": -95.37})


@pytest.fixture(scope="module")
def corpus():
    return lsprof.load(TABLE)


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("flags", [[], ["--overwrite"]])
def test_a_date_is_not_taken_for_a_checksum(tmp_path, flags):
    for day in ("20270101", "20270102"):
        TABLE.to_parquet(tmp_path / f"users-{day}.parquet")
    before = contents(tmp_path)
    result = run("import", tmp_path / "users-20270101.parquet", "--output", tmp_path, *flags, check=False)
    assert result.code == 2
    assert contents(tmp_path) == before


def test_a_users_files_beside_a_corpus_outlive_its_replacement(corpus, tmp_path):
    corpus.save(tmp_path)
    own = tmp_path / "users-20270101.parquet"
    TABLE.head(2).to_parquet(own)
    for name, file in ((".saving-ab12cd34", "users.parquet"), (".saving-my_notes", "notes.txt")):
        (tmp_path / name).mkdir()
        (tmp_path / name / file).touch()
    lsprof.load(own).save(tmp_path, overwrite=True)
    assert own.exists() and len(lsprof.load(tmp_path).users) == 2
    assert [file.name for file in tmp_path.glob(".saving-*")] == [".saving-my_notes"]


def test_an_import_never_replaces_what_it_reads(corpus, tmp_path):
    before = contents(corpus.save(tmp_path))
    for source in (tmp_path, tmp_path / "manifest.json", next(tmp_path.glob("users-*"))):
        result = run("import", source, "--min-users", 2, "--output", tmp_path, "--overwrite", check=False)
        assert result.code == 2 and "would write over" in result.err
    assert contents(tmp_path) == before


def test_of_saves_at_once_one_wins_whole_and_readers_get_some_whole_corpus(corpus, tmp_path):
    versions = [corpus.select([0]), corpus.select([1, 2]), corpus]
    whole = {version.fingerprint for version in versions}
    corpus.save(tmp_path)
    with ThreadPoolExecutor(4) as pool:
        for _ in range(10):
            saves = [pool.submit(version.save, tmp_path, overwrite=True) for version in versions]
            while not all(save.done() for save in saves):
                assert lsprof.load(tmp_path).fingerprint in whole
            assert [save.result() for save in saves] == [tmp_path] * 3
            assert lsprof.load(tmp_path).fingerprint in whole


def test_a_reader_that_a_save_overtakes_gets_the_new_corpus(corpus, tmp_path, monkeypatch):
    read_parts, new = store.read_parts, corpus.select([0])

    def overtaken(*arguments, **options):
        monkeypatch.undo()
        new.save(tmp_path, overwrite=True)
        return read_parts(*arguments, **options)

    corpus.save(tmp_path)
    monkeypatch.setattr(store, "read_parts", overtaken)
    assert lsprof.load(tmp_path).fingerprint == new.fingerprint


def test_of_two_first_saves_the_second_is_refused(corpus, tmp_path):
    with ThreadPoolExecutor(2) as pool:
        saves = [pool.submit(corpus.select([row]).save, tmp_path / "new") for row in (0, 2)]
    assert {type(save.exception()) for save in saves} == {type(None), InputError}


def test_changing_what_a_corpus_hands_out_changes_no_later_answer():
    corpus = lsprof.load(TABLE, min_users=2)
    users, dropped = corpus.users, corpus.tags.dropped
    users.loc[0, "lat"] = 0.0
    users["user"] = "x"
    dropped.loc[0, "tag"] = "x"
    corpus.tags.names.clear()
    for array in (corpus.users_per_tag, corpus.tags_per_user):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    assert corpus.users[["user", "lat"]].to_numpy().tolist() == [["a", 29.76], ["b", 29.76]]
    assert corpus.tags.names == ["oil"]
    assert "fewer than 2 users" in corpus.tags.why_missing("gas")


def test_one_stop_word_is_not_its_letters():
    cleaning = Cleaning(stop_words="misc")
    assert (cleaning.keys("misc", ())[0], cleaning.keys("c", ())[0]) == ([], ["c"])
