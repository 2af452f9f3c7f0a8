"""Reads requests in words into goals."""
