"""What the tests share: graph generators, oracles, and ways to run the command line."""
