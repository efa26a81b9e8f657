from datetime import timedelta

import spotter


def handle(task: spotter.Task) -> dict[str, bool]:
    large = abs(task.data["change"]) >= float(task.env["LARGE_CHANGE_KG"])
    if large:  # The key makes this one reminder, however many such weigh-ins follow.
        name = task.data["name"]
        task.enqueue(
            "notify_coach",
            {"text": f"Ask how {name} is doing"},
            delay=timedelta(days=7),
            idempotency_key=f"follow-up:{name}",
        )
    return {"large": large}
