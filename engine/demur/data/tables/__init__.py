"""Tables from files and from memory, with columns found by name and faults named by line."""

from demur.data.tables.memory import as_table
from demur.data.tables.reading import Saved, read_batches, read_table
from demur.data.tables.table import Table

__all__ = ["Saved", "Table", "as_table", "read_batches", "read_table"]
