"""Every page, on a small corpus whose tags and names would be markup, formulas or code elsewhere."""

import pytest
from corpora import two_clubs
from dashboard_driver import PATIENCE, chart_text, running, settle, visit

pytestmark = pytest.mark.browser

AWKWARD = ["=1+1", "<b>x</b>", "@@#x", "![a](http://127.0.0.1:9/a.png)", "'; drop", "{0} %{y} $a$"]


@pytest.fixture(scope="module")
def address(browser, tmp_path_factory):
    corpus, path = two_clubs(users=120, local=True), tmp_path_factory.mktemp("awkward") / "labels.parquet"
    cells = corpus.counts.tocoo()
    labels = corpus.users.iloc[cells.row].assign(tag=corpus.tags.named(cells.col), name="<i>n</i> **{}**")
    renamed = dict(zip(labels["tag"].value_counts().index[: len(AWKWARD)], AWKWARD, strict=True))
    labels.replace({"tag": renamed}).to_parquet(path)
    with running(path) as (address, _):
        yield address


@pytest.mark.parametrize("path", ["", "compare", "tag-map", "profile", "data"])
def test_tags_stay_text_on_every_page(page, address, path):
    visit(page, f"{address}/{path}?tag=%3Cb%3Ex%3C/b%3E&with=@@%23x&from=tags&seen=%3Cb%3Ex%3C/b%3E")
    assert "<b>x</b>" in page.locator(".stMain").text_content()
    assert page.locator(".stMain img, .stMain b b, .stHtml i, .stAlert").count() == 0
    if not path:
        assert "<b>x</b>+ @@#x" in chart_text(page, "similarity")


def test_an_evaluation_runs_in_the_background_and_ends_in_a_verdict(page, address):
    visit(page, f"{address}/evaluate?more_than=5").get_by_role("button", name="Run the evaluation").click()
    page.wait_for_url("**run=quick**")
    page.get_by_role("link", name="Explore").click()
    page.get_by_text("The tree of tags").wait_for()
    page.go_back()
    page.get_by_text("points (95% interval").wait_for(timeout=PATIENCE)
    page.get_by_text("How far should count as local?").wait_for(timeout=PATIENCE)
    settle(page)
    assert any(words.startswith("boosted") for words in chart_text(page, "models"))
