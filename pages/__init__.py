"""The screens. Each reads the state, calls metrics_core and lays out what it returns."""
