"""An analysis and its figures become HTML and PDF."""
