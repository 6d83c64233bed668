"""Predicting the tags that a profile lacks."""
