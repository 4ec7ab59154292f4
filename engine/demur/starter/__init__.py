"""`demur init --from`: a first study for a table."""
