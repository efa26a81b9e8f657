"""Rule tests: a matcher on a few given rows, and what it should say of them."""
