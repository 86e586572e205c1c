"""A module for each kind of question about the notes."""
