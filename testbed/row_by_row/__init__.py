"""The row-by-row method: the baseline of the sweep benchmark, and the tests' model of the rules.

It does what a careful back end with an ORM does, without the ORM's own cost: studio by studio and
trigger by trigger, pages of 250, writes in chunks of 500, and calorie and cardio sums in Python.
It shares no code or SQL with the engine.
"""
