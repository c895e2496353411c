"""A query or a Spark DataFrame in place of a file.

| File | Job |
|---|---|
| `connections.py` | Finds a database by URL or configured name, and hides its password |
| `database.py`, `spark.py` | Each is a `Warehouse`: it counts, samples and runs a statement |
| `tables.py` | Fetches a small result whole. Reads a large one from a sample and its totals |
| `plan.py` | Turns a `Reading` into what the totals must keep of each column |
| `statement.py` | Writes the GROUP BY for a plan |
| `totals.py` | Turns the totals into `Predictions`, and says what is approximate |
"""
