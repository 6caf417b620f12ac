"""Possible worlds: which sets of outcomes a classical model can have as its support."""
