"""The chaos run: real services under a stream of work, through crashes and everyday operations.

It passes if nothing was lost or doubled, and the host's site got no error and no long wait.
"""
