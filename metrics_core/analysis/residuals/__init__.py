"""The errors of predicted numbers, and what they cost."""
