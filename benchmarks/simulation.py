"""A simulated studio: its coaches' items, how many are wrong, and its trainees' messages."""

from statistics import mean

import click

from benchmarks.platform import server
from spotter.db.connection import connect
from testbed.ground_truth import KINDS, UNCAPPED, simulate


@click.command(help=__doc__)
@click.option("--trainees", type=click.IntRange(1), default=150, show_default=True)
@click.option("--days", type=click.IntRange(1), default=60, show_default=True)
@click.option("--sweeps-a-day", type=click.IntRange(1), default=4, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--examples", default=0, help="Wrong items to show of each kind.")
@click.option("--caps/--no-caps", default=True, help="The default caps on messages, or none.")
def main(examples: int, caps: bool, **options: int) -> None:
    with server(shared_buffers="128MB") as dsn, connect(dsn) as conn:
        verdict = simulate(conn, dsn, caps=caps, **options)
    coach_days = verdict.coaches * verdict.days
    print(
        f"{verdict.coaches} coaches get {verdict.raised.total() / coach_days:.2f} items a day each"
    )
    for type, count in verdict.raised.most_common():
        print(f"  {type:<22}{count:>6}{count / coach_days:>7.2f}")
    print(f"{mean(verdict.open_items) / verdict.coaches:.1f} open for each coach, on average")
    print(f"{len(set().union(*verdict.wrong.values()))} wrong")
    for kind, (mistake, chances) in KINDS.items():
        wrong = list(verdict.wrong[kind].values())
        print(f"  {mistake:<56}{len(wrong):>5}   ({len(verdict.chances[kind])} {chances})")
        for example in wrong[:examples]:
            print(f"      {example}")
    print(f"{len(verdict.messages)} messages. The most to one trainee:")
    for period, days in (("a day", 1), ("seven days", 7)):
        capped, every = verdict.most_messages(days, UNCAPPED), verdict.most_messages(days)
        print(f"  in {period:<12}{every:>3}, or {capped} without birthdays and welcomes")


if __name__ == "__main__":
    main()
