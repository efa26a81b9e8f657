import time
from typing import Any

import spotter


def handle(task: Any) -> Any:
    time.sleep(0.03)  # Long enough that a kill usually finds a handler running.
    if task.data.get("retry") and task.attempt == 1:
        raise spotter.Retry(0.2)
    if task.data.get("fail"):
        raise spotter.TaskError("this number fails on purpose")
    return task.data["number"]
