import spotter

WEEKS = 4


def handle(task: spotter.Task) -> dict[str, int]:
    for week in range(1, WEEKS + 1):
        if task.stopping.is_set():
            raise spotter.Interrupted
        task.progress(percent=100 * week // WEEKS, label=f"week {week}")
    task.emit("report_built", {"weeks": WEEKS})
    return {"weeks": WEEKS}
