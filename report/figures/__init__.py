"""The report's charts and maps."""
