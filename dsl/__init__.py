"""The graph language: its grammar, the graphs it writes, and their facts."""
