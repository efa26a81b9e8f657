import pytest

from tests.support.serving import serving


@pytest.fixture
def site(dsn):
    with serving(dsn) as running:
        yield running
