"""What people do to items, and importing those of another generator."""
