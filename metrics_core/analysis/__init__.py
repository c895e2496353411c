"""The calculations. Each module answers one question, from a sweep or from the rows."""
