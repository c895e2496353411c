"""How sure a figure is.

Almost every figure is a total over cases, or behaves like one, so there is one path to its error:

1. A `Sample` (`sample.py`) says what each row stands for: its count, weight and clusters.
2. Summing a value over a sample gives `Totals` (`totals.py`), which can be added together.
   `from_sweep.py` reads the same totals from a sweep, which is quicker.
3. `variance_of` (`variance.py`) turns totals into a `Variance`: the variance if rows were
   independent, and the design effect of the clusters.

`intervals.py` (rates), `areas.py` (ROC AUC and average precision), `workload.py` and
`significance.py` (tests) apply that path. `analysis/clusters.py` says which rows share a day or a
group.

A rule that was tuned on a file looks better there than it is, so its saving is cross-validated:

1. `cross_validation.py` gives each row the choice of a rule that was fitted without its fold.
2. `costs.py` totals, for each row, the baseline's cost less that choice's. The mean of those totals
   over the repeats is the saving.
3. `Variance.interval` puts a Student's t interval around it, which is longer on the side to which
   the clusters are skewed.
4. `expected.py` widens that for costly cases that the file may have missed.

That is for the cheapest cuts. Any other tuned rule is priced on the file itself, and is then
charged the optimism of its kind: see `expected_at` in `evaluation/binary/uncertainty.py`.

`backtest.py` fits and prices in time order. `along_sweep.py` gives design effects to the floors
that must be sure.
"""
