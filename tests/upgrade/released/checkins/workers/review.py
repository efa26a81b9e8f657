import spotter


def handle(task: spotter.Task) -> dict[str, bool]:
    return {"large": abs(task.data["change"]) >= float(task.env["LARGE_CHANGE_KG"])}
