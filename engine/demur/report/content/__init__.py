"""What the tables of a study hold, built once for every format."""
