"""The headers, in lower case, that make a table's column a weight and not a variable."""

PROBABILITY = ("probability", "prob", "p")
COUNT = ("count", "counts", "frequency", "freq")
