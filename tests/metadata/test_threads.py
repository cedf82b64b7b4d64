import threading
from concurrent.futures import CancelledError

import pytest

from metadata.problems import Code, Refusal
from metadata.threads import Pool, seat


def test_work_in_turn_keeps_to_one_thread_and_failures_reach_the_caller():
    pool = Pool(8, "test")
    with pytest.raises(ZeroDivisionError):
        pool.submit(divmod, 1, 0).result(30)
    assert len({pool.submit(threading.current_thread).result(30) for _ in range(200)}) == 1


def test_a_burst_uses_no_more_threads_than_the_size():
    pool, together = Pool(3, "test"), threading.Barrier(3)

    def work():
        together.wait(30)
        return threading.current_thread()

    assert len({done.result(30) for done in [pool.submit(work) for _ in range(60)]}) == 3


def test_seated_threads_leave_the_pool_to_others_and_end_with_their_work():
    pool, answered = Pool(1, "test"), threading.Event()

    def wait():
        with seat("fifty", 50, "Busy."), seat("fifty", 50, "Busy."):
            assert answered.wait(30)
        return threading.current_thread()

    waiting = [pool.submit(wait) for _ in range(50)]
    assert pool.submit(wait).exception(30).problem.code is Code.RATE_LIMITED
    assert pool.submit(sum, [1, 2]).result(30) == 3
    answered.set()
    for thread in [done.result(30) for done in waiting]:
        thread.join(30)
        assert not thread.is_alive()
    assert pool.submit(wait).result(30)


def test_a_seat_is_given_back_after_a_failure():
    for _ in range(2):
        with pytest.raises(KeyError), seat("one", 1, "Busy."):
            raise KeyError
    with pytest.raises(Refusal, match="Busy"), seat("none", 0, "Busy."):
        pass


def test_shutting_down_drops_what_is_queued_and_waits_for_what_has_begun():
    pool, began, may_end = Pool(1, "test"), threading.Event(), threading.Event()
    running = pool.submit(lambda: began.set() or may_end.wait(30))
    queued = pool.submit(int)
    queued.add_done_callback(lambda _future: may_end.set())
    assert began.wait(30)
    pool.shutdown(cancel_futures=True)
    assert running.result(0)
    with pytest.raises(CancelledError):
        queued.result(0)
