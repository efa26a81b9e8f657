"""Reading a CSV file as psql or a spreadsheet saves it."""

import csv
import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import TextIO

from spotter.errors import InvalidInput

MAX_LINE = 2**20
_DELIMITERS = ",;\t|"
_MOST_LINES_ABOVE = 50


class Sheet:
    """The header is the first line to name a third of the required columns. It shows the delimiter.

    What is wrong with the file as a whole raises InvalidInput.
    """

    def __init__(self, file: TextIO, columns: Collection[str], required: Collection[str]) -> None:
        self.line = 0
        """The number of the last line read."""
        self._lines = self._read(file)
        self._delimiter, self._titles = self._find_header(required)
        known = {_bare(name): name for name in columns}
        names = self._names = [known.get(_bare(title)) for title in self._titles]
        if problems := [
            *(f"the column {name} is missing" for name in required if name not in names),
            *(f"the column {name} appears twice" for name in columns if names.count(name) > 1),
        ]:
            raise InvalidInput("; ".join(problems))
        self._others = [place for place, name in enumerate(names) if name is None]
        self._ignored = {place for place in self._others if self._titles[place].strip()}

    def __iter__(self) -> Iterator[list[str]]:
        """The cells of each row that has any."""
        rows = csv.reader(
            self._lines, delimiter=self._delimiter, strict=True, skipinitialspace=True
        )
        try:
            yield from (cells for cells in rows if any(map(str.strip, cells)))
        except csv.Error as error:
            raise InvalidInput(f"line {self.line}: not valid CSV: {error}") from None

    def fields(self, cells: list[str]) -> dict[str, str]:
        """A row's filled cells, by column. Raises InvalidInput for what is wrong with the row."""
        if len(cells) != len(self._names):
            raise InvalidInput(f"has {len(cells)} cells, but the header has {len(self._names)}")
        if "\0" in "".join(cells):
            raise InvalidInput("holds a NUL character")
        self._ignored.update(place for place in self._others if cells[place].strip())
        given = zip(self._names, map(str.strip, cells), strict=True)
        return {name: cell for name, cell in given if name and cell}

    @property
    def ignored(self) -> list[str]:
        """The other columns that have a name or, in the rows so far, a value."""
        titles = {place: self._titles[place].strip()[:60] for place in sorted(self._ignored)}
        return [
            f"the column {title!r}" if title else f"column {place + 1}, which has no name"
            for place, title in titles.items()
        ]

    def _read(self, file: TextIO) -> Iterator[str]:
        try:
            while text := file.readline(MAX_LINE + 1):
                self.line += 1
                if len(text) > MAX_LINE:
                    raise InvalidInput(f"line {self.line} is longer than {MAX_LINE:,} characters")
                yield text
        except UnicodeDecodeError:
            raise InvalidInput("the file is not UTF-8 text: save it as UTF-8") from None

    def _find_header(self, required: Collection[str]) -> tuple[str, list[str]]:
        wanted = set(map(_bare, required))
        above: list[str] = []
        for text in islice(self._lines, _MOST_LINES_ABOVE):
            for delimiter in _DELIMITERS:
                titles = _cells(text, delimiter)
                if len(wanted.intersection(map(_bare, titles))) <= len(wanted) // 3:
                    continue
                # A title may be passed over, but not a row that was sorted above the header.
                for number, earlier in enumerate(above, 1):
                    if sum(map(bool, _cells(earlier, delimiter))) >= len(wanted):
                        raise InvalidInput(f"line {number}: is a row, but is above the header")
                return delimiter, titles
            above.append(text)
        raise InvalidInput(f"no line names the columns: start with {','.join(required)}")


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return []


def _bare(title: str) -> str:
    """`Studio ID` and `studioId` both name `studio_id`."""
    return re.sub(r"[\s_-]", "", title.lower())
