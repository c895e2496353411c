"""The meeting's rules: who said what, what counts, and what goes on record."""
