"""Videos land as `<trainee>/<exercise>.<extension>`."""

from pathlib import PurePosixPath

from spotter import Task


def handle(task: Task) -> dict[str, str]:
    path = PurePosixPath(task.data["objectKey"])
    review = {"trainee": path.parent.name, "exercise": path.stem}
    task.emit(
        "review_requested",
        review,
        target_location_folder_id=task.data["folderId"],
        target_location_object_key=task.data["objectKey"],
    )
    return review
