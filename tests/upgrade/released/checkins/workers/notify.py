import spotter


async def handle(task: spotter.Task) -> None:
    task.log(task.data["text"])  # A real app would post this to a chat or a phone.
