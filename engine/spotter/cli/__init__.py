"""The command line. Commands parse and print, and import the engine only once they run."""
