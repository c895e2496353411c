"""Showing a report: sentences, tables, figures, the live panel and exports."""
