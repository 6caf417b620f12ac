"""Tables, and the distributions and samples that they hold. `statistics/` tests them."""
