"""Running the matchers, and raising, reopening and closing items."""
