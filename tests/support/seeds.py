import pytest


def seeds(first, *others):
    """Runs a property test with each. All but the first are left to `bin/test -m thorough`."""
    later = [pytest.param(seed, marks=pytest.mark.thorough) for seed in others]
    return pytest.mark.parametrize("seed", [first, *later])
