"""Compares policies on the same splits: metrics, intervals and tests."""
