"""What committees expect beside the curves: bands of scores, KS and net benefit."""
