"""`spotter doctor`: everything that can be checked before, or instead of, an incident."""
