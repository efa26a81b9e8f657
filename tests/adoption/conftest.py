import pytest

from spotter.tuning.doctor.checkup import examine
from tests.support.platform import NOW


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
