import spotter

WEEKS = 4
REVIEWS = """
    SELECT count(*) FROM spotter.tasks
    WHERE owner_id = 'checkins' AND task_identifier = 'review_weigh_in'
        AND finished_at > spotter.now() - make_interval(weeks => %s)
"""


def handle(task: spotter.Task) -> dict[str, int]:
    for week in range(1, WEEKS + 1):
        if task.stopping.is_set():
            raise spotter.Interrupted
        task.progress(percent=100 * week // WEEKS, label=f"week {week}")
    with task.transaction() as conn:
        [(reviews,)] = conn.execute(REVIEWS, [WEEKS])
    task.emit("report_built", {"weeks": WEEKS, "reviews": reviews})
    return {"weeks": WEEKS}
