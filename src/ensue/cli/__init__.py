"""The ``ensue`` command."""
