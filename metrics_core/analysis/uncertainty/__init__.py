"""How sure a figure is: intervals, held-out folds and paired tests."""
