"""Reads recipes from files as people save them, and writes results."""
