from testbed.ground_truth import KINDS, UNCAPPED, simulate


def test_no_item_of_a_simulated_studio_is_wrong(conn, dsn):
    verdict = simulate(conn, dsn, trainees=60, days=24, seed=1, sweeps_a_day=1)
    assert verdict.wrong == {kind: {} for kind in KINDS}
    assert [kind for kind in KINDS if not verdict.chances[kind]] == []
    assert 0 < verdict.most_messages(1, UNCAPPED) <= 2
    assert 2 < verdict.most_messages(7, UNCAPPED) <= 5
