"""Plans as JSON: their schema, and reading one back with every check that a policy file gets."""
