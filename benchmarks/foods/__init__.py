"""Builds and measures the food table. docs/foods.md says how to run each module."""
