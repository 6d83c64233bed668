"""A seeded simulation of geo-tagged lists, with the truth that was planted in it."""

from lsprof.simulation.simulator import Simulation, demo, simulate
from lsprof.simulation.truth import Truth

__all__ = ["Simulation", "Truth", "demo", "simulate"]
