import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"


def read(page):
    return (DOCS / page).read_text("utf-8")


def blocks(page, language):
    """The fenced examples of one language on a docs page."""
    return re.findall(rf"```{language}\n(.*?)```", read(page), re.DOTALL)
