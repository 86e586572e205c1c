"""The same answers, drawn in a terminal."""
