"""Tables, and the distributions and samples that they hold.

Start at `layout.interpret`, which decides for every command what each column of a table is.
`weights` then makes a `distribution.Distribution` of it, held exactly, and `statistics/` makes a
sample of it to test. `formulas` is the other way to write a distribution.
"""
