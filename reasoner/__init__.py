"""Everything that answers a question about a graph, grouped by subject."""
