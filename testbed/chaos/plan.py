from dataclasses import dataclass


@dataclass(frozen=True)
class Plan:
    """How many of each fault there are. They come in a random order."""

    seed: int = 1
    trainees: int = 300
    kills: int = 60
    terminations: int = 60
    restarts: int = 6
    host_migrations: int = 10
    forgotten_transactions: int = 4
    freezes: int = 6
    hangs: int = 10
    matcher_edits: int = 5
    upgrade: bool = True
    """A rolling upgrade, two thirds of the way through."""
    seconds: float = 150
    """The faults are spread over this time, and run late only to wait for a victim or a command."""
    pause: float = 8
    """How long a transaction stays forgotten, and a process frozen."""
    database_timeout: float = 10
    """The services' SPOTTER_DATABASE_TIMEOUT, after which they give up a hung connection."""
