"""What Python users call. `demur` exports it."""
