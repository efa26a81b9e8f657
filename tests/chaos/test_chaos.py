"""A short version of `bin/bench chaos`."""

from testbed.chaos.run import Plan, run


def test_kills_and_crashes_lose_nothing_and_double_nothing(tmp_path):
    plan = Plan(trainees=200, kills=6, terminations=12, restarts=2, seconds=10)
    assert run(plan, tmp_path).problems == []
