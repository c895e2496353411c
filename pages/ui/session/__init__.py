"""What one tab is working on, and how that is kept."""
