"""Pictures of graphs. `figure` lays one out; `svg`, `tikz` and `graphviz` write it down.

Lengths are in points, and a position is a complex number whose imaginary part grows upwards.
"""
