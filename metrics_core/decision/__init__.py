"""The meeting's rules, the record of what it decided, and the checks of that record."""
