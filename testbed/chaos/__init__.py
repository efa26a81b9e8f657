"""The chaos run: real services under a stream of work, while processes and the server are killed.

It measures no time. It passes if, once all is quiet, nothing was lost and nothing was doubled.
"""
