"""From a column of cells to numbers, labels, dates or vectors."""
