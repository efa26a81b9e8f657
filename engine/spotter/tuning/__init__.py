"""The DBA's toolkit: why, preview, render, explain, compare, doctor and report."""
