"""From decisions and the truth to counts, shares and curves."""
