"""`spotter report`: how the sweeps, the inbox and the queue have been doing."""
