"""Distributions and entropic inequalities, ordinary and fine-grained (Pienaar 2017, section 4)."""
