import pytest

from spotter.coaching.flows import due
from spotter.coaching.sweep import jobs, notes
from spotter.coaching.transaction import Database
from tests.messages.conftest import bodies, flow, in_source, lapse, tell
from tests.support.platform import NOW, ago, ahead


def studio_of(platform, trainees, lapsed):
    platform.crowd(trainees)
    in_source(
        platform,
        "UPDATE @clients SET last_seen_at = CASE WHEN substr(id, 2)::int <= %s THEN %s ELSE %s END",
        lapsed,
        ago(7.5),
        NOW,
    )


def test_a_half_restored_table_tells_nobody_that_they_have_not_trained(platform):
    platform.crowd(2000)
    in_source(platform, "UPDATE @clients SET last_seen_at = %s", NOW)
    in_source(
        platform,
        """INSERT INTO @programs (studio_id, id, client_id, type, updated_at)
        SELECT studio_id, id, id, 'TRAINING', %s FROM @clients""",
        ago(20),
    )
    load = """INSERT INTO @workout_logs (studio_id, id, client_id, completed_at)
        SELECT studio_id, id || %s, id, %s - (substr(id, 2)::int %% 4) * %s::interval
        FROM @clients"""
    in_source(platform, load, "old", ago(8), "1 day")
    platform.configure("NO_WORKOUT", **tell("Time to train"))
    assert platform.sweep().total.raised == 2000
    assert platform.drain() == []

    in_source(platform, load, "new", ago(1), "0")
    assert platform.sweep(ahead(hours=1)).total.closed == 2000
    assert platform.drain(ahead(hours=6)) == []
    assert {message["status"] for message in platform.messages()} == {"dropped"}


@pytest.mark.parametrize(
    ("trainees", "lapsed", "held"), [(19, 19, False), (40, 20, False), (39, 20, True)]
)
def test_a_surge_is_twenty_trainees_and_over_half_and_waits_six_hours(
    platform, caplog, trainees, lapsed, held
):
    studio_of(platform, trainees, lapsed)
    platform.configure("INACTIVE", **tell())
    platform.sweep()
    assert len(platform.drain(ahead(hours=5.9))) == (0 if held else lapsed)
    assert len(platform.drain(ahead(hours=6))) == (lapsed if held else 0)
    assert ("spotter messages release" in caplog.text) == held


def test_only_eligible_trainees_count(platform):
    studio_of(platform, 43, 20)
    platform.change("clients", "c41", status="FROZEN")
    platform.change("clients", "c42", deleted_at=NOW)
    platform.spotter.mute_client(platform.conn, "s1", "c43")
    for n in range(1, 44):
        platform.add("subscriptions", client_id=f"c{n}", plan_id="other" if n == 40 else "p1")
    platform.configure("INACTIVE", planIds=["p1"], **tell())
    platform.sweep()
    assert platform.drain() == []


@pytest.mark.parametrize(("minutes", "sent"), [(59, 0), (61, 20)])
def test_a_surge_builds_up_over_an_hour_and_one_trainee_can_tip_it(platform, minutes, sent):
    studio_of(platform, 19, 19)
    platform.configure("INACTIVE", **tell())
    platform.sweep()
    lapse(platform, "last")
    platform.set_clock(ahead(minutes=minutes))
    platform.spotter.client_changed(platform.conn, "s1", "last")
    assert len(platform.drain(ahead(minutes=minutes))) == sent


def test_a_flows_later_step_can_be_a_surge(platform):
    studio_of(platform, 20, 20)
    platform.configure("INACTIVE", **flow(2, "Hello"))
    platform.sweep()
    assert platform.drain(ahead(hours=2)) == []
    assert len(platform.drain(ahead(hours=8))) == 20


def test_doctor_names_a_surge_and_a_released_one_is_not_held_again(platform, cli):
    studio_of(platform, 20, 20)
    platform.configure("INACTIVE", **tell())
    in_source(platform, "UPDATE @clients SET last_seen_at = %s", ahead(3651))
    platform.sweep(now := ahead(3658))
    said = " ".join(cli("doctor").stdout.split())
    assert "20 messages of INACTIVE in studio 's1' held as a surge" in said
    assert "spotter messages release" in said

    platform.set_clock(now)
    assert platform.spotter.release_messages(platform.conn) == 20
    platform.add("clients", "late", last_seen_at=ahead(3651))
    platform.sweep(now)
    assert len(platform.drain(now)) == 20


def sweep_in_slices(platform, look, **options):
    return platform.sweep(batch_size=10, connections=1, on_progress=lambda *_: look(), **options)


def take_notes(platform, look):
    in_source(platform, "SELECT spotter.client_changed(studio_id, id) FROM @clients")
    for _ in notes.QUICK.follow(Database(platform.conn, now=NOW), lambda seconds: False):
        look()


def take_steps(platform, look):
    platform.configure("INACTIVE", **flow(2, "Hello"))
    platform.sweep(ago(hours=2))
    due.advance_due_runs(Database(platform.conn, now=NOW), look)


@pytest.fixture
def small_transactions(monkeypatch):
    monkeypatch.setattr(jobs, "_WORTH_A_CONFIRM", 5)
    monkeypatch.setattr(notes, "_NOTES_PER_SET", 10)
    monkeypatch.setattr(notes, "_SECONDS_BETWEEN_SETS", 0)
    monkeypatch.setattr(due, "RUNS_PER_BATCH", 10)


@pytest.mark.usefixtures("small_transactions")
@pytest.mark.parametrize("work", [sweep_in_slices, take_notes, take_steps])
@pytest.mark.parametrize(("lapsed", "free_at_the_end"), [(40, 0), (20, 20)])
def test_no_part_of_a_surge_leaves_before_the_rest_is_written(
    platform, work, lapsed, free_at_the_end
):
    def free():
        query = "SELECT FROM spotter.messages WHERE status = 'pending' AND send_after <= %s"
        return len(platform.rows(query, NOW))

    studio_of(platform, 40, lapsed)
    platform.configure("INACTIVE", **tell())
    seen = []
    work(platform, lambda: seen.append(free()))
    assert set(seen) <= {0, free_at_the_end} and len(seen) > 2
    assert (len(platform.messages()), free()) == (lapsed, free_at_the_end)


def test_a_trickle_of_steps_is_not_kept_back_by_work_that_is_then_cut_off(platform, monkeypatch):
    studio_of(platform, 2, 2)
    platform.configure("INACTIVE", **flow(2, "Hello"))
    platform.sweep(ago(hours=2))
    set_due = "UPDATE spotter_private.runs SET due_at = %s WHERE client_id = 'c2'"
    platform.conn.execute(set_due, [ahead(hours=1)])

    def another_falls_due(*arguments, list_them=due.due_runs):
        listed = list_them(*arguments)
        platform.conn.execute(set_due, [NOW])
        return listed

    monkeypatch.setattr(due, "due_runs", another_falls_due)
    due.advance_due_runs(Database(platform.conn, now=NOW), iter([False, True]).__next__)
    assert [message["send_after"] for message in platform.messages()] == [NOW]


@pytest.mark.usefixtures("small_transactions")
def test_a_studio_that_is_swept_in_slices_is_counted_whole(platform):
    studio_of(platform, 40, 40)
    platform.configure("INACTIVE", **tell())
    for dry_run in (True, False):
        total = sweep_in_slices(platform, bool, dry_run=dry_run).total
        assert total.messages == 40
        assert str(total.fates).startswith("40 held until 18:00 because this looks like a surge")


def test_a_hold_does_not_bring_a_flows_messages_closer_together_or_put_off_its_tasks(platform):
    studio_of(platform, 20, 20)
    platform.configure("INACTIVE", **flow("One", 8, "Two", None))
    platform.sweep(ahead(hours=4))  # 16:00, so the surge's hold ends in quiet hours.
    assert platform.drain(ahead(hours=12)) == []
    assert len(platform.items()) == 20
    sent = [set(bodies(platform.drain(ahead(hours=hours)))) for hours in (20, 27.9, 28)]
    assert sent == [{"One"}, set(), {"Two"}]
