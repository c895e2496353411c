"""One model across segments and periods, and against its rivals."""
