"""Puts the parts together: the public API, the built-in tasks and the demo."""
