import threading

from metadata.connectors.alarms import Alarm


def test_an_earlier_alarm_goes_off_before_one_that_was_set_first():
    late, early = threading.Event(), threading.Event()
    waiting = Alarm(3600, late.set)
    Alarm(0.01, early.set)
    assert early.wait(30)
    waiting.cancel()
    assert not late.is_set()


def test_a_cancelled_alarm_stays_silent_and_a_stuck_one_holds_up_no_other():
    rung, last = [], threading.Event()
    stuck, cancelled = Alarm(0, lambda: last.wait(30)), Alarm(3600, lambda: rung.append("cancelled"))
    cancelled.cancel()
    cancelled.ring()
    Alarm(0.01, last.set)
    assert last.wait(30)
    stuck.cancel()
    assert rung == []


def test_it_rings_once_and_cancelling_waits_for_the_action():
    rung = []
    alarm = Alarm(3600, lambda: rung.append(sum(range(500_000))))
    alarm.ring()
    alarm.ring()
    alarm.cancel()
    assert len(rung) == 1
