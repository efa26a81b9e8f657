"""`spotter demo`: a synthetic platform, and a day in its life."""
