"""Whether a rule fares worse on later cases than on earlier ones, from totals alone."""
