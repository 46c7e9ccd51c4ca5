"""The files that are not pages: CSV, JSON and the workbook."""
