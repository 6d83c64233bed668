"""Public data for those who have no file of their own."""
