"""What every question shares: results, node sets, the exact linear program, and `confirm`.

`confirm.py` is the only way from the reasoning to the checker.
"""
