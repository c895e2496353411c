"""Parts of the pages on which costs are agreed."""
