"""Other versions of Spotter: copies of this one, with changes to their SQL."""

import shutil
from importlib import metadata
from pathlib import Path

import spotter


class OtherVersion:
    def __init__(self, folder: Path, release: str | None = None) -> None:
        shutil.copytree(Path(spotter.__file__).parent, folder / "spotter")
        self.sql = folder / "spotter" / "sql"
        self.environment = {"PYTHONPATH": str(folder)}
        """Makes `python -m spotter` run this version."""
        about = folder / "spotter_engine-0.dist-info"
        about.mkdir()
        release = release or metadata.version("spotter-engine")
        (about / "METADATA").write_text(f"Name: spotter-engine\nVersion: {release}\n")

    def write(self, path: str, text: str) -> None:
        (self.sql / path).write_text(text, "utf-8")

    def replace(self, path: str, old: str, new: str) -> None:
        text = (self.sql / path).read_text("utf-8")
        assert old in text, f"{path} no longer holds {old!r}"
        self.write(path, text.replace(old, new, 1))

    def append(self, path: str, more: str) -> None:
        self.write(path, (self.sql / path).read_text("utf-8") + more)

    def widen_the_inbox(self) -> None:
        """A typical upgrade: new columns in busy tables and in a view, and a new argument."""
        self.write(
            "migrations/9000_colours.sql",
            "ALTER TABLE spotter_private.queue ADD COLUMN colour text;\n"
            "ALTER TABLE spotter_private.items ADD COLUMN colour text;\n",
        )
        self.replace(
            "routines/22_coaching_views.sql",
            "\nFROM spotter_private.items",
            ", colour\nFROM spotter_private.items",
        )
        self.replace(
            "routines/24_inbox_functions.sql",
            "spotter.close_item(studio_id text, id bigint",
            "spotter.close_item(studio_id text, id bigint, colour text DEFAULT NULL",
        )
