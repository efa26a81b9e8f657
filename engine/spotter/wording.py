"""Figures in sentences."""

from decimal import Decimal


def counted(number: float | Decimal, noun: str) -> str:
    return f"{Decimal(str(number)).normalize():,f} {noun}{'' if number == 1 else 's'}"
