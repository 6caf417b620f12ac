"""Classify every small graph, with the rule files that `classify` uses."""
