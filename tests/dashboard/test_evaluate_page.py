from threading import Event

import pytest
from corpora import two_clubs
from page_driver import figure, follow, open_page, run, sentences, view_of

import lsprof
from lsprof import progress
from lsprof.dashboard import corpora, visitors


def press(app, label):
    return run(next(button for button in app.button if button.label == label).click())


def job():
    ((_, found),) = corpora.served_session().jobs._by_owner.values()
    return found


def finish(app):
    assert job().ended.wait(170)
    return run(app)


@pytest.fixture
def app(monkeypatch):
    monkeypatch.setattr(visitors, "visitor_id", lambda: "cookie")
    return open_page(two_clubs(users=120, local=True), "evaluate", "more_than=5")


def test_a_run_goes_on_while_the_visitor_is_away_and_ends_with_the_radius(app):
    follow(press(app, "Run the evaluation"), "Data")
    follow(finish(app), "Evaluate")
    assert "points (95% interval" in sentences(app, "lead")[0]
    assert figure(app, "radius")["data"] and figure(app, "models")["data"]


def test_a_failure_can_be_tried_again_and_a_run_cancelled(app, monkeypatch):
    def fail(*_, **__):
        raise MemoryError

    def dawdle(*_, **__):
        while not Event().wait(0.01):
            progress.report(0.5, "Dawdling")

    monkeypatch.setattr(lsprof, "evaluate", fail)
    finish(press(app, "Run the evaluation"))
    assert "MemoryError" in sentences(app, "notice")[0]

    monkeypatch.setattr(lsprof, "evaluate", dawdle)
    assert not sentences(press(app, "Try again"), "notice")
    running = job()
    assert view_of(press(app, "Cancel")).run == "no" and running.ended.wait(60)

    press(app, "Run the evaluation")
    running = job()
    run(app.number_input(key="widget-more_than").set_value(4))
    assert view_of(app).run == "no" and running.ended.wait(60)
