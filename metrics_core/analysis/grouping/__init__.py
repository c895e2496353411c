"""Segments and periods, and a model's rates within them."""
