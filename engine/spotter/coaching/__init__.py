"""Triggers, settings, the sweep, event functions, the inbox, flows and messages."""
