"""Text, controls and charts that several screens use."""
