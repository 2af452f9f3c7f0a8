"""The commands' options. Every command loads them all, so they import nothing heavy."""
