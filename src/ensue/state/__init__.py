"""Causal variables, the belief, events and the geometry they use. Imports nothing else here."""
