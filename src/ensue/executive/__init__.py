"""Runs a task: plans, checks, acts, verifies and recovers."""
