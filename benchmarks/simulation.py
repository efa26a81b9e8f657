"""A simulated studio: how many items its coaches get, and how many of them are wrong."""

from statistics import mean

import click

from benchmarks.platform import server
from spotter.db.connection import connect
from testbed.ground_truth import KINDS, simulate


@click.command(help=__doc__)
@click.option("--trainees", type=click.IntRange(1), default=150, show_default=True)
@click.option("--days", type=click.IntRange(1), default=60, show_default=True)
@click.option("--sweeps-a-day", type=click.IntRange(1), default=4, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--examples", default=0, help="Wrong items to show of each kind.")
def main(examples: int, **options: int) -> None:
    with server(shared_buffers="128MB") as dsn, connect(dsn) as conn:
        verdict = simulate(conn, dsn, **options)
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


if __name__ == "__main__":
    main()
