"""The views of predicted numbers and of several classes."""
