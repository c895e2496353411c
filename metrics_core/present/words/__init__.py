"""Sentences and small tables of text, which every front end shares."""
