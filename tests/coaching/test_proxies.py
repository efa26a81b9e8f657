import sys

import pytest

from spotter import InvalidInput
from spotter.coaching.delivery.senders import configured_sender


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("all_proxy", "socks5://me:hunter2@127.0.0.1:{port}", r"httpx\[socks\]"),
        ("https_proxy", "ftp://me:hunter2@127.0.0.1:{port}", "HTTPS_PROXY"),
        ("https_proxy", "http://127.0.0.1:hunter2", "HTTPS_PROXY"),
    ],
)
def test_an_unusable_proxy_is_named_without_its_password(name, value, said, monkeypatch):
    """Making the sender opens no connection."""
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv(name, value.format(port=1))
    monkeypatch.setenv("SPOTTER_PUSH_URL", "http://127.0.0.1:1/")
    monkeypatch.setenv("SPOTTER_PUSH_SECRET", "c2VjcmV0c2VjcmV0")
    with pytest.raises(InvalidInput, match=said) as refusal:
        configured_sender(None)
    assert "hunter2" not in str(refusal.value)
