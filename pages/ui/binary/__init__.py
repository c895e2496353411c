"""The views of a file with two classes."""
