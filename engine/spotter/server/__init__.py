"""`spotter serve`: the HTTP API and the console, as thin layers over the Python API."""
