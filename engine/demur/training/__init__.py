"""Everything that is learned is learned here, from a sample that holds only training rows."""
