import re
from pathlib import Path

import pytest

from spotter.tuning.doctor.checkup import examine
from tests.support.platform import NOW

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture(scope="session")
def blocks_of():
    """The code blocks of one language on a docs page."""

    def blocks(page, language):
        return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)

    return blocks


@pytest.fixture
def doctor(dsn):
    """The findings of one check that are not `ok`."""

    def findings(check, folder=None, now=NOW, dsn=dsn):
        found = []
        for name, finding in examine(dsn, folder, now):
            if name == check:
                found.append(finding)
            elif found:
                break
        assert found
        assert all(finding.advice for finding in found if finding.level in ("warning", "fault"))
        return [finding for finding in found if finding.level != "ok"]

    return findings
