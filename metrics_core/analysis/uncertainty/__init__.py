"""How sure a figure is.

Almost every figure is a total over cases, or behaves like one, so there is one path to its error:

1. A `Sample` (`sample.py`) says what each row stands for: its count, weight and clusters.
2. Summing a value over a sample gives `Totals` (`totals.py`), which can be added together.
   `from_sweep.py` reads the same totals from a sweep, which is quicker.
3. `variance_of` (`variance.py`) turns totals into a `Variance`: the variance if rows were
   independent, and the design effect of the clusters.

`intervals.py` (rates), `areas.py` (ROC AUC and average precision), `workload.py` and
`significance.py` (tests) apply that path.

A rule that was tuned on a file looks better there than it is. `cross_validation.py` fits it on some
rows and applies it to the others, `costs.py` totals what those choices cost, and `expected.py`
turns that into the cost and saving to expect on new cases. `backtest.py` does the same in time
order. `along_sweep.py` gives design effects to the floors that must be sure.
"""
