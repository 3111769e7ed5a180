"""The line layout: one position for each ingredient line."""
