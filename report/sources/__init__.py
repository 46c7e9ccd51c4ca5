"""Finding the table in a file, a database or a DataFrame."""
