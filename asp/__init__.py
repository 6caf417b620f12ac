"""The rule files, and the code that runs them."""
