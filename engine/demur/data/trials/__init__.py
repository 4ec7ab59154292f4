"""Verification trials from score files, and the samples of people from which a study makes them."""

from demur.data.trials.datasets import GENUINE, IMPOSTOR, Population, TrialSet

__all__ = ["GENUINE", "IMPOSTOR", "Population", "TrialSet"]
