"""Pushes green bricks along a table: one plug-in of each sort."""
