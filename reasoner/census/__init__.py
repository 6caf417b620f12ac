"""Classify every small graph, with the rule files that `classify` uses.

Start with `census.py`. `settings.py` cuts the work into shards, `shard.py` does one of them, and
`folder.py` stores it. `stored.py` opens a folder and checks it again.
"""
