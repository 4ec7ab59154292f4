"""Helps a person understand a policy: in words, by the trace of a row, and as a picture."""
