"""Scenes, the two simulators and the judge. Only this package knows ground truth."""
