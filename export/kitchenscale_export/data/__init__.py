"""Recipes to learn from, their vocabulary, and pretrained encoders."""
