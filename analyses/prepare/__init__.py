"""From a table's columns to the space in which rows are compared."""
