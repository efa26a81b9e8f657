"""What was typed into a form, and what is wrong with it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from spotter.errors import InvalidInput, Problem, Steps

Values = dict[str, list[str]]
MORNING = time(8)


class Form:
    def __init__(self, values: Mapping[str, list[str]] | None = None) -> None:
        self.values: Values = dict(values or {})
        self.errors: defaultdict[str | None, list[str]] = defaultdict(list)
        """By field. Those of no field are under None."""

    def all(self, name: str) -> list[str]:
        return self.values.get(name, [])

    def text(self, name: str) -> str:
        return next(iter(self.all(name)), "")

    @contextmanager
    def marking(self, place: Callable[[Problem], tuple[str | None, str]]) -> Iterator[None]:
        """Ends the block on a refusal. `place` gives each problem's field, and its words there."""
        try:
            yield
        except InvalidInput as refusal:
            for problem in refusal.problems or [Problem(None, refusal.summary)]:
                name, message = place(problem)
                self.errors[name].append(message)

    def morning(self, zone: ZoneInfo) -> datetime | None:
        """That of the day chosen with the `until` macro. None is for ever."""
        today, choice = datetime.now(zone).date(), self.text("days")
        if choice == "ever":
            return None
        try:
            day = (
                date.fromisoformat(self.text("until"))
                if choice == "date"
                else today + timedelta(int(choice))
            )
        except (ValueError, OverflowError):
            raise refused("until", "choose a date") from None
        if not today < day < date(9000, 1, 1):
            raise refused("until", "choose a date after today, and before the year 9000")
        return datetime.combine(day, MORNING, zone)


def refused(field: str, message: str) -> InvalidInput:
    return InvalidInput("nothing was changed", [Problem((field,), message)])


def among(*fields: str) -> Callable[[Problem], tuple[str | None, str]]:
    """For `marking` a form whose fields are named as the API's arguments are."""

    def place(problem: Problem) -> tuple[str | None, str]:
        path: Steps = problem.path or ("",)
        return (str(path[0]), problem.message) if path[0] in fields else (None, str(problem))

    return place
