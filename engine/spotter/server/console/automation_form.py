"""An automation's document as the values of a form, and back.

A field that was not touched keeps exactly what is stored, or stays absent. So opening a form and
saving it changes nothing, and a default goes on following the catalogue.
"""

import json
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from spotter.coaching.settings.automation import MAX_BLOCKS
from spotter.documents import read_json
from spotter.errors import InvalidInput, Problem, format_path
from spotter.paging import Row
from spotter.server.console.forms import Form, Values, refused

_BANDS = "thresholdByFrequency"
_LISTS = {"assigneeCoachIds", "formTypes", "formIds", "planIds"}
_CHECKBOXES = {"enabled", "notify", "countEmptyDays", "messageOldLapses"}
_ORDINALS = [str(ordinal) for ordinal in range(MAX_BLOCKS)]


class AutomationForm:
    """A block's fields are named after its ordinal, as in `block2.name`."""

    def __init__(self, form: Form, studio_id: str, kind: Row, stored: Row) -> None:
        self.form, self.kind = form, kind
        self.defaults = {
            "studioId": studio_id,
            "type": kind["type"],
            "enabled": kind["defaults"]["enabled"],
        }
        self._stored = stored
        self._stored_blocks = {
            str(position if block.get("ordinal") is None else block["ordinal"]): block
            for position, block in enumerate(self._stored.get("tasks") or ())
        }
        self._names = [name for name in kind["fields"] if name not in ("tasks", _BANDS)]
        self._bands = ("low", "medium", "high") if _BANDS in kind["fields"] else ()

    @property
    def blocks(self) -> list[str]:
        return [each for each in dict.fromkeys(self.form.all("blocks")) if each in _ORDINALS]

    @property
    def has_room(self) -> bool:
        return len(self.blocks) < MAX_BLOCKS

    def fill(self) -> None:
        self.form.values |= self._own_values() | {"blocks": [*self._stored_blocks]}
        for ordinal in self._stored_blocks:
            self.form.values |= self._block_values(ordinal)

    def add_block(self) -> None:
        """An automation with no blocks is its own block 0, which must stay to keep its items."""
        free = [each for each in _ORDINALS if each not in self.blocks]
        # A new block must not take over the items of one that was just removed.
        free.sort(key=lambda ordinal: bool(self.blocks) and ordinal in self._stored_blocks)
        for ordinal in free[: 1 if self.blocks else 2]:
            self.form.values |= {"blocks": [*self.blocks, ordinal]}
            self.form.values[f"block{ordinal}.enabled"] = ["true"]

    def remove_block(self, ordinal: str) -> None:
        self.form.values["blocks"] = [each for each in self.blocks if each != ordinal]

    def document(self) -> Row:
        shown = self._own_values()
        document = self._edited(self._stored, "", self._names, shown)
        if self._bands:
            bands = self._edited(self._stored.get(_BANDS) or {}, f"{_BANDS}.", self._bands, shown)
            _put(document, _BANDS, bands or None)
        _put(document, "tasks", [*map(self._block, self.blocks)] or None)
        return document

    def differences(self) -> Iterator[tuple[str, list[str], list[str]]]:
        """Each field in which the two differ: its name, what is stored, and what was typed."""
        stored = self._own_values()
        for ordinal in self._stored_blocks:
            stored |= self._block_values(ordinal)
        if sorted(self._stored_blocks) != sorted(self.blocks):
            numbers = ([str(int(n) + 1) for n in of] for of in (self._stored_blocks, self.blocks))
            yield "blocks", next(numbers), next(numbers)
        for name, typed in self._touched("", stored, stored):
            empty = ["false"] if _is_checkbox(name) else []
            yield name, stored[name] or empty, typed or empty

    def place(self, problem: Problem) -> tuple[str | None, str]:
        """The field that a problem is about. Within a flow, the words keep the rest of the path."""
        match path := problem.path or ():
            case ("flow", _, *_):
                return "flow", f"at {format_path(path[1:])}: {problem.message}"
            case ("tasks", int(position), name, *_) if name in self.kind["block_fields"]:
                return f"block{self.blocks[position]}.{name}", problem.message
            case ("tasks",):
                return None, f"Blocks: {problem.message}"
            case (name, band) if name == _BANDS and band in self._bands:
                return f"{_BANDS}.{band}", problem.message
            case (name, *_) if name in self._names:
                return str(name), problem.message
        return None, str(problem)

    def _block(self, ordinal: str) -> Row:
        block = self._edited(
            self._stored_blocks.get(ordinal, {}),
            f"block{ordinal}.",
            self.kind["block_fields"],
            self._block_values(ordinal),
        )
        return {**block, "ordinal": int(ordinal)}

    def _own_values(self) -> Values:
        written = {name: value for name, value in self._stored.items() if value is not None}
        own = {**self.kind["defaults"], **written}
        bands = own.get(_BANDS, {})
        return {
            **{name: _shown(name, own.get(name), name in _CHECKBOXES) for name in self._names},
            **{f"{_BANDS}.{band}": _shown(band, bands.get(band), False) for band in self._bands},
        }

    def _block_values(self, ordinal: str) -> Values:
        """Its other flags are lists with three choices, since they can also be inherited."""
        block = {"enabled": True, **self._stored_blocks.get(ordinal, {})}
        return {
            f"block{ordinal}.{name}": _shown(name, block.get(name), name == "enabled")
            for name in self.kind["block_fields"]
        }

    def _edited(self, stored: Row, prefix: str, names: Any, shown: Values) -> Row:
        edited = dict(stored)
        for name, typed in self._touched(prefix, names, shown):
            is_checkbox = _is_checkbox(prefix + name)
            with self.form.marking(self.place):  # The other fields are checked all the same.
                _put(edited, name, bool(typed) if is_checkbox else _parsed(name, typed))
        return edited

    def _touched(self, prefix: str, names: Any, shown: Values) -> Iterator[tuple[str, list[str]]]:
        for name in names:
            typed = [text for text in self.form.all(prefix + name) if text.strip()]
            if sorted(typed) != sorted(shown[prefix + name]):
                yield name, typed


def _is_checkbox(field: str) -> bool:
    return field in _CHECKBOXES or field.endswith(".enabled")


def _put(document: Row, name: str, value: Any) -> None:
    if value is None:
        document.pop(name, None)
    else:
        document[name] = value


def _shown(name: str, value: Any, is_checkbox: bool) -> list[str]:
    if value is None or (is_checkbox and not value):
        return []
    if name == "flow":
        return [flow_as_text(value)]
    if name in _LISTS:
        return list(dict.fromkeys(value))
    text = value.replace("\r\n", "\n") if isinstance(value, str) else json.dumps(value)
    return [text] if text.strip() else []


def _parsed(name: str, typed: list[str]) -> Any:
    """Numbers and flags go on as text, which the API reads, or refuses, as it does in a file."""
    if not typed:
        return None
    if name != "flow":
        return typed if name in _LISTS else typed[0]
    file = BytesIO(typed[0].encode())
    file.name = "the flow"
    try:
        return read_json(file)
    except InvalidInput as error:
        raise refused("flow", " ".join(str(error).split())) from None


def flow_as_text(flow: Row) -> str:
    """A line for each node, led by its id and type, which the database stores in no order."""

    def line(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False)

    nodes = ",\n".join(
        f"  {line({name: node[name] for name in ('id', 'type', *node) if name in node})}"
        for node in flow["nodes"]
    )
    others = "".join(f"{line(k)}: {line(value)}, " for k, value in flow.items() if k != "nodes")
    return f'{{{others}"nodes": [\n{nodes}\n]}}'
