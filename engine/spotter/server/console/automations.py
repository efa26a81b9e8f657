"""The Automations pages. Nothing is saved that has not just been previewed."""

import hashlib
import json
from collections import defaultdict
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Response

from spotter.errors import Conflict, NotFound
from spotter.paging import Row
from spotter.server.access import Access, StudioId
from spotter.server.console.automation_form import AutomationForm
from spotter.server.console.routing import page_router
from spotter.server.console.screen import InStudio
from spotter.server.console.wording import Names, Titles
from spotter.server.database import Api, Conn
from spotter.wording import counted

_OUTCOME_DAYS = 30

router = page_router(Access.STUDIO, "/studios/{studioId}/automations")


@router.get("")
def automations(screen: InStudio, studio_id: StudioId, conn: Conn, spotter: Api) -> Response:
    catalogue = spotter.catalogue(conn)
    rules = defaultdict(list)
    for rule in spotter.effective_automations(conn, [studio_id]):
        rules[rule["type"]].append(rule)
    outcomes = spotter.item_outcomes(conn, studio_id, days=_OUTCOME_DAYS)
    return screen.show(
        "automations/list.html",
        catalogue=catalogue,
        titles=Titles.of(catalogue),
        rules=rules,
        on=[each for each in catalogue if any(rule["enabled"] for rule in rules[each["type"]])],
        outcomes={row["type"]: row for row in outcomes},
        days=_OUTCOME_DAYS,
    )


@dataclass
class _Editor:
    screen: InStudio
    studio_id: StudioId
    type: str
    conn: Conn
    spotter: Api

    def __post_init__(self) -> None:
        catalogue = self.spotter.catalogue(self.conn)
        kinds = [each for each in catalogue if each["type"] == self.type]
        if not kinds:
            raise NotFound(f"there is no type {self.type!r}")
        self.kind, self.title = kinds[0], Titles.of(catalogue)[self.type]
        self.stored = self.spotter.get_automation(self.conn, self.studio_id, self.type)
        self.form = self.screen.form
        self.fields = AutomationForm(self.form, self.studio_id, self.kind, self.stored.document)

    def preview_or_save(self, *, resetting: bool) -> Response:
        try:
            with self.form.marking(self.fields.place):
                if self.form.text("version") != self.stored.version:
                    raise Conflict("someone else has saved it")
                document = self.fields.defaults if resetting else self.fields.document()
                seal = hashlib.sha256(json.dumps([resetting, document]).encode()).hexdigest()
                if self.form.text("confirm") == seal and not self.form.errors:
                    return self._reset() if resetting else self._save(document)
                preview = self.spotter.preview(self.conn, document)
                for coach in preview["coaches"]:
                    coach["change"] = coach["after"] - coach["before"]
                preview["coaches"].sort(key=lambda coach: -abs(coach["change"]))
                if not self.form.errors:
                    to = [(self.studio_id, each["clientId"]) for each in preview["messageSamples"]]
                    named = self.spotter.name_clients(self.conn, to)
                    return self.show(preview=preview, named=named, seal=seal, resetting=resetting)
        except Conflict:
            self.stored = self.spotter.get_automation(self.conn, self.studio_id, self.type)
            self.form.values["version"] = [self.stored.version]
            self.fields = AutomationForm(self.form, self.studio_id, self.kind, self.stored.document)
            return self.show(409, overtaken=True)
        return self.show()

    def show(self, status: int | None = None, **more: Any) -> Response:
        spotter, conn, studio_id = self.spotter, self.conn, self.studio_id
        applies, coaches = self.kind["fields"], spotter.find_coaches(conn, studio_id)
        return self.screen.show(
            "automations/edit.html",
            status,
            kind=self.kind,
            title=self.title,
            fields=self.fields,
            is_stored=self.stored.saved,
            names=Names.of(coaches),
            coaches=[each for each in coaches if each["active"]],
            forms=spotter.find_forms(conn, studio_id) if "formIds" in applies else [],
            plans=spotter.find_plans(conn, studio_id) if "planIds" in applies else [],
            **{"preview": None, "overtaken": False, **more},
        )

    def _save(self, document: Row) -> Response:
        saved = self.spotter.save_automations(self.conn, document, if_version=self.stored.version)
        said = " ".join([f"{self.type} is saved.", *saved.notices]).replace(self.type, self.title)
        return self._done(said, saved.closed, saved.reassigned)

    def _reset(self) -> Response:
        done = self.spotter.delete_automations(
            self.conn, self.studio_id, [self.type], if_version=self.stored.version
        )
        return self._done(f"{self.title} has its defaults again.", done.closed, done.reassigned)

    def _done(self, notice: str, closed: int, reassigned: int) -> Response:
        for count, change in ((closed, "closed"), (reassigned, "reassigned")):
            notice += f" {counted(count, 'item')} {change}." if count else ""
        return self.screen.go(self.screen.at("automations"), notice)


Editor = Annotated[_Editor, Depends()]


@router.get("/{type}")
def edit(editor: Editor) -> Response:
    editor.fields.fill()
    editor.form.values["version"] = [editor.stored.version]
    return editor.show()


@router.post("/{type}")
def submit(editor: Editor) -> Response:
    form = editor.form
    if form.text("add_block"):
        editor.fields.add_block()
    elif ordinal := form.text("remove_block"):
        editor.fields.remove_block(ordinal)
    else:
        return editor.preview_or_save(resetting="reset" in editor.screen.request.query_params)
    return editor.show()
