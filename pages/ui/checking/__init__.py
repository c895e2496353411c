"""A decision's later files: checking it on one, and deciding again."""
