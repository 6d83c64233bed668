from concurrent.futures import CancelledError
from threading import Event

from lsprof import progress
from lsprof.session import Jobs

PATIENCE = 60


def until(release, started=None):
    """A step that reports progress until it is released."""

    def step():
        (started or Event()).set()
        while not release.wait(0.01):
            progress.report(0.5, "Waiting")
        return "done"

    return step


def ended(job):
    assert job.ended.wait(PATIENCE)
    return job


def test_visitors_share_a_job_whose_later_steps_run_unwatched():
    jobs, release = Jobs(), Event()
    job = jobs.start("ann", "key", [until(release), lambda: "next"])
    assert jobs.start("bob", "key", []) is job
    jobs.leave("ann")
    release.set()
    assert ended(job).results == ["done", "next"]
    jobs.leave("bob")
    assert jobs.start("cat", "key", []) is job


def test_new_settings_cancel_the_running_job_and_a_waiting_one():
    jobs, release, started = Jobs(), Event(), Event()
    running = jobs.start("ann", "first", [until(Event(), started)])
    assert started.wait(PATIENCE)
    waiting = jobs.start("bob", "second", [lambda: "never"])
    jobs.leave("bob")
    assert isinstance(ended(waiting).error, CancelledError) and waiting.results == []
    latest = jobs.start("ann", "third", [until(release)])
    assert isinstance(ended(running).error, CancelledError)
    release.set()
    assert ended(latest).results == ["done"]
    assert ended(jobs.start("bob", "first", [lambda: "again"])).results == ["again"]


def test_a_failure_stays_with_its_owner_alone_until_they_try_again():
    jobs = Jobs()
    failed = ended(jobs.start("ann", "key", [lambda: 1 / 0]))
    assert isinstance(failed.error, ZeroDivisionError)
    assert ended(jobs.start("bob", "key", [lambda: 1])).results == [1]
    assert jobs.start("ann", "key", []) is failed
    jobs.leave("ann")
    assert jobs.start("ann", "key", []).results == [1]


def test_closing_cancels_everything():
    jobs = Jobs()
    job = jobs.start("ann", "key", [until(Event())])
    jobs.cancel_all()
    assert isinstance(ended(job).error, CancelledError)
