"""Short versions of `bin/bench chaos`."""

from dataclasses import replace

import pytest

from testbed.chaos.plan import Plan
from testbed.chaos.run import run

pytestmark = pytest.mark.thorough

CALM = Plan(
    trainees=200,
    kills=0,
    terminations=0,
    restarts=0,
    host_migrations=0,
    forgotten_transactions=0,
    freezes=0,
    hangs=0,
    matcher_edits=0,
    upgrade=False,
)


def test_faults_lose_nothing_double_nothing_and_spare_the_hosts_site(tmp_path):
    crashes = replace(CALM, kills=5, terminations=10, restarts=2, seconds=10)
    plan = replace(
        crashes,
        host_migrations=1,
        forgotten_transactions=1,
        freezes=1,
        hangs=2,
        pause=3,
        database_timeout=4,
    )
    assert run(plan, tmp_path).problems == []


def test_a_matcher_edit_and_a_rolling_upgrade_under_load_fail_no_task(tmp_path):
    report = run(replace(CALM, matcher_edits=1, upgrade=True, seconds=7), tmp_path)
    assert report.problems == []
    assert report.counts["tasks that lost a lease"] == 0
