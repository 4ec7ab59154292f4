"""A trained policy as a `.demur` file."""
