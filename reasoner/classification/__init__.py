"""Decide whether a graph is interesting, by trying the criteria in `asp/criteria`."""
