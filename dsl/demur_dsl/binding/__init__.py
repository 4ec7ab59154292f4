"""From the syntax tree to a plan: operators, values and names."""
