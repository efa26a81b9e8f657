from testbed.ground_truth import KINDS, simulate


def test_no_item_of_a_simulated_studio_is_wrong(conn, dsn):
    verdict = simulate(conn, dsn, trainees=60, days=24, seed=1, sweeps_a_day=1)
    assert verdict.wrong == {kind: {} for kind in KINDS}
    assert [kind for kind in KINDS if not verdict.chances[kind]] == []
