"""From results to the terminal, HTML, tables and files."""
