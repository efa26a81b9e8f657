"""Writing the console's addresses."""

from urllib.parse import quote, urlencode

ROOT = "/console"


def address(*segments: object, **query: object) -> str:
    """An id may hold any character. A parameter with no value is left out."""
    path = "".join(f"/{quote(str(segment), safe='')}" for segment in segments)
    return with_query(ROOT + path, **query)


def with_query(path: str, /, **query: object) -> str:
    given = urlencode({name: value for name, value in query.items() if value})
    return f"{path}?{given}" if given else path


def own_or(given: str, otherwise: str) -> str:
    """A form's way back may lead only into the console."""
    return given if given.startswith(f"{ROOT}/") else otherwise


def sign_in_link(origin: str, token: str, page: str = f"{ROOT}/sign-in") -> str:
    """A browser never sends what follows `#`, so the token is in no proxy's log."""
    return f"{origin.rstrip('/')}{page}#token={token}"
