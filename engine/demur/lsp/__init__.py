"""The language server. All that it knows of operators comes from their registry."""
