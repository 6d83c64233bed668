"""Differences between places, and their uncertainty."""
