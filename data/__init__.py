"""Reference data that ships with lsprof; README.md gives each file's origin and licence."""
