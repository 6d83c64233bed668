"""From tables as people save them to a corpus. DuckDB holds the rows; Python sees distinct values."""
