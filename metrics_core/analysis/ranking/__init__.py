"""Each class in the order of its scores, and the totals at any cut."""
