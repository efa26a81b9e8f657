"""`spotter demo`: a synthetic platform, a simulated studio on it, and a day in their life."""
