import os
import zipfile

import pytest
from dashboard_driver import chart_text, running, settle, visit

import lsprof

pytestmark = pytest.mark.browser

AWKWARD = ["=1+1", "<b>x</b>", "@@#x", "![a](b)", "'; drop"]


def upload(page, name, text):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode("latin-1")}
    page.locator("input[type=file]").first.set_input_files(file)


def test_a_semicolon_file_with_city_names_reaches_its_local_tree(page, address, browser):
    rows = [f"h{n};énergie, {'pétrole' if n % 4 else 'solaire'};Houston" for n in range(40)]
    rows += [f"s{n};musique, {'pétrole' if n % 2 else 'samba'};São Paulo" for n in range(30)]
    visit(page, f"{address}/data")
    upload(page, "gens.csv", "\n".join(["Name;Skills;City", *rows, "x;samba;Nowhereville"]))
    page.get_by_text("gens has 70 users, 5 tags").wait_for()
    page.get_by_text("Nowhereville", exact=True).last.wait_for()

    page.get_by_role("button", name="Explore it").click()
    page.get_by_text("The tree of tags: Houston").wait_for()
    settle(page)
    assert {"énergie", "pétrole"} <= set(" ".join(chart_text(page, "tree")).split())

    page.reload()
    page.get_by_text("The tree of tags: Houston").wait_for()
    assert "gens" in page.inner_text("body")

    with browser.new_context() as stranger:
        other = stranger.new_page()
        other.goto(f"{address}/data?data=upload")
        other.get_by_text("Upload it again").wait_for()
        assert "gens" not in other.inner_text("body")


def test_columns_can_be_corrected_and_the_result_saved_with_tags_as_text(page, address, tmp_path):
    visit(page, f"{address}/data")
    upload(page, "shops.csv", "id,sells,lat,lon\n" + "".join(f"1,{tag},29.76,-95.37\n" for tag in AWKWARD))
    page.get_by_text("which column of shops.csv holds the tags").wait_for()
    settle(page)
    box = page.locator(".stMultiSelect input").first
    box.fill("sells")
    page.get_by_role("option", name="sells").click()
    box.press("Escape")
    page.get_by_role("button", name="Read it this way").click()
    page.get_by_text("shops has 1 user, 5 tags").wait_for()
    settle(page)
    assert set(AWKWARD) <= set(chart_text(page, "tags"))

    with page.expect_download() as download:
        page.get_by_role("button", name="Save it").last.click()
    with zipfile.ZipFile(download.value.path()) as archive:
        archive.extractall(tmp_path)
    assert lsprof.load(tmp_path / "corpus").tags.names == sorted(AWKWARD)


def test_a_file_is_still_read_after_leaving_the_page_and_is_not_on_disk_after_sigterm(page, tmp_path):
    rows = "".join(f"u{n},t{n % 50}|t{n % 7},29.76,-95.37\n" for n in range(60_000))
    with running(env=os.environ | {"TMPDIR": str(tmp_path)}) as (address, server):
        visit(page, f"{address}/data")
        upload(page, "big.csv", f"user,tags,lat,lon\n{rows}")
        page.get_by_text("You may go to another page").wait_for()
        page.get_by_role("link", name="Evaluate").click()
        page.get_by_text("60,000 users and 50 tags").wait_for()
        assert "/evaluate" in page.url

        page.get_by_role("link", name="Data").click()
        page.get_by_text("big has 60,000 users").wait_for()
        upload(page, "again.csv", f"user,tags,lat,lon\n{rows}")
        page.get_by_text("You may go to another page").wait_for()
        server.terminate()
        server.wait(60)
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == []
