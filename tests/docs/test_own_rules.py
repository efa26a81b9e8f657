"""The steps of docs/custom-triggers.md, exactly as they are written."""

import re
import shlex
from datetime import UTC, datetime, timedelta

from spotter import Spotter
from spotter.db.connection import connect
from tests.support.docs import ROOT

PAGE = (ROOT / "docs" / "custom-triggers.md").read_text()
STEPS, _, REFERENCE = PAGE.partition("\n## Custom events\n")
# A block, with the file that the line before it names, if that does.
BLOCK = re.compile(r"^(?:`([\w./-]+)`[^\n`]*:\n\n)?```(\w+)\n(.*?)```", re.MULTILINE | re.DOTALL)


def test_the_manuals_steps_lead_from_nothing_to_items_and_messages(empty_dsn, cli, tmp_path):
    def spotter(line):
        return cli(*shlex.split(line)[1:], cwd=tmp_path, env={"SPOTTER_DSN": empty_dsn}).stdout

    with connect(empty_dsn) as conn:
        for file, language, text in BLOCK.findall(STEPS):
            if file:
                (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
                with (tmp_path / file).open("a") as opened:
                    opened.write(text)
            elif language == "sql":
                conn.execute(text)
            elif language == "sh":
                printed = "".join(map(spotter, text.splitlines()))
            else:
                assert [line for line in text.splitlines() if line not in printed] == [], printed

        # At night, the steps leave the messages waiting for the morning.
        noon = (datetime.now(UTC) + timedelta(1)).replace(hour=12)
        Spotter().drain(empty_dsn, now=noon, sender=id)
        items = conn.execute("SELECT auto_key, owner_ids FROM spotter.inbox ORDER BY id")
        assert items.fetchall() == [
            ("WEIGH_IN_STOPPED:c1", ["k1"]),
            ("PERSONAL_RECORD:set-1", ["k1"]),
        ]
        assert conn.execute("SELECT status FROM spotter.messages").fetchall() == [("sent",)] * 2


def test_the_manuals_matcher_turns_an_event_down(platform, tmp_path):
    platform.add("clients", "c1")
    platform.override(
        tmp_path,
        catalogue='[PR]\nswept = false\nenabled = true\ntitle.en = "PR"\n'
        'measure = "number"\nthreshold = 100',
        matchers__pr=BLOCK.search(REFERENCE)[3],
    )
    for entity, evidence in (("light", {"kg": 99}), ("heavy", {"kg": 100}), ("unknown", None)):
        platform.spotter.raise_event(platform.conn, "s1", "PR", "c1", entity, evidence)
    assert platform.open_keys() == ["PR:heavy"]
