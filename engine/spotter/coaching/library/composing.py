"""Telling whether a matcher can be run on some trainees without the others."""

from dataclasses import dataclass

import sqlparse

_QUERY_STARTS = {"select", "with", "values", "table"}
_COMBINES_ROWS = {"over", "group", "having", "distinct", "limit", "offset", "fetch", "full"}
_COMBINES_ROWS |= {"right", "union", "intersect", "except", "with"}


@dataclass
class _Query:
    has_candidates: bool = False
    combines_rows: bool = False


def combines_candidates(matcher: str) -> bool:
    """Whether one trainee's rows may depend on which others are candidates.

    They may if `candidates` is named twice, or if a query around it has a window, a grouping or a
    limit. In doubt the answer is yes, which is slower and never wrong.
    """
    words = [
        part.strip('"')
        for kind, token in sqlparse.lexer.tokenize(matcher.lower())  # type: ignore[no-untyped-call]
        if kind not in sqlparse.tokens.Comment and kind not in sqlparse.tokens.String.Single
        for part in token.split()
    ]
    queries = [_Query()]
    enclosing = queries.copy()
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        if word == "(":
            queries += [_Query()] if after in _QUERY_STARTS else []
            enclosing.append(queries[-1] if after in _QUERY_STARTS else enclosing[-1])
        elif word == ")" and len(enclosing) > 1:
            enclosing.pop()
        elif word == "candidates":
            for query in enclosing:
                query.has_candidates = True
        elif word in _COMBINES_ROWS and not _means_something_else(before, word, after):
            enclosing[-1].combines_rows = True
    named = sum(
        word == "candidates" and after != "."
        for word, after in zip(words, [*words[1:], ""], strict=True)
    )
    return named != 1 or any(query.has_candidates and query.combines_rows for query in queries)


def _means_something_else(before: str, word: str, after: str) -> bool:
    return (
        before == "."
        or (word == "distinct" and before in ("is", "not"))
        or (word == "with" and after in ("ordinality", "time"))
        or (word == "right" and after == "(")
    )
