"""Places, distances and zone-of-indifference weights."""
