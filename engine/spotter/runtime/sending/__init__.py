"""Sending things out of the engine: what a sender is, and the signed webhook."""
