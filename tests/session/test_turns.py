from concurrent.futures import ThreadPoolExecutor
from threading import Event

from lsprof.session import Turns


def test_requests_do_not_overlap():
    turns, steps = Turns(most_seconds=60), []

    def request(number):
        with turns.take():
            steps.append(number)
            Event().wait(0.01)
            steps.append(number)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(request, range(8)))
    assert steps[::2] == steps[1::2] and sorted(steps[::2]) == list(range(8))


def test_a_slow_request_does_not_hold_up_the_next():
    turns = Turns(most_seconds=0.01)

    def request():
        with turns.take():
            return "answered"

    with ThreadPoolExecutor(1) as pool, turns.take():
        assert pool.submit(request).result(timeout=60) == "answered"
