"""Tag similarity at a place, and the tree built from it."""
