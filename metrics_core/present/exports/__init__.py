"""What leaves the app: the offline report, the workbook, the rule, case lists and the record."""
