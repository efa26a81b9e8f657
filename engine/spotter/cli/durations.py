"""A length of time, as an option gives it."""

import re
from datetime import timedelta

import click

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}


def duration(context: click.Context, option: click.Parameter, text: str) -> timedelta:
    if not (found := re.fullmatch(r"([1-9][0-9]{0,5}) ?([smhd])", text.strip().lower())):
        raise click.BadParameter(f"{text!r} is not a time such as 90s, 15m or 1h")
    return timedelta(**{_UNITS[found[2]]: int(found[1])})
