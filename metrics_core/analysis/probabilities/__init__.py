"""Whether scores can be read as chances."""
