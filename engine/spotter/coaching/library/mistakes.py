"""PostgreSQL's complaint about a statement, in terms of the DBA's file that went into it."""

import re

import psycopg

from spotter.db.connection import describe

MATCHER_COLUMNS = ("entity", "failed_gate", "anchor", "evidence", "metadata")
_NO_COLUMN = re.compile(r'column "?([\w.]+)"? does not exist')
_NEAR = re.compile(r'syntax error at or near "(.+)"')


def in_file(file: str, text: str, error: psycopg.Error) -> str:
    """PostgreSQL places an error in the whole statement, so the line is found by its words."""
    said = describe(error)
    if not (found := _NO_COLUMN.fullmatch(said) or _NEAR.fullmatch(said)):
        return f"{file}: {said}"
    word = re.compile(rf"(?<!\w){re.escape(found[1])}(?!\w)", re.IGNORECASE)
    code = re.sub("--.*", "", text).split("\n")
    lines = [number for number, line in enumerate(code, 1) if word.search(line)]
    if len(lines) == 1:
        return f"{file}, line {lines[0]}: {said}"
    if not lines and (column := found[1].rpartition(".")[2]) in MATCHER_COLUMNS:
        return f"{file}: it returns no column `{column}`"
    return f"{file}: {said}"
