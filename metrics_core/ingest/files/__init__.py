"""From bytes to a table of cells, whatever the format."""
