"""Trials in either simulator, and the benchmarks made of them."""
