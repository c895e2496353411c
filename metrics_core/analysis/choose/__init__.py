"""Prices and limits, and the searches for the rule that suits them."""
