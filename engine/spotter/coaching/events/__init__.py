"""Acting at once on something that a back end reports."""
