"""Scores bundles and running services through the public API. It needs no torch."""
