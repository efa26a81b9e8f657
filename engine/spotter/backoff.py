"""How long to wait before trying again."""


def backoff(failures: int, *, first: float, most: float, factor: float = 2) -> float:
    """Seconds to wait after this many failures in a row, counted from 1."""
    return min(first * factor ** min(failures - 1, 64), most)
