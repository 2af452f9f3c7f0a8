"""Checks of a live robot, which only ever listen: for ``ensue doctor`` and for preflight."""
