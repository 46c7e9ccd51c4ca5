"""The report's wording, structure, style and font."""
