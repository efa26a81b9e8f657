"""Flows, and the runs that follow them."""
