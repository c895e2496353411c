"""Tables that go with the curves: bands of scores, KS and net benefit."""
