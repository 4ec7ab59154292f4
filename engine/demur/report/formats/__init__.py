"""Writes a `Table` in each format."""
