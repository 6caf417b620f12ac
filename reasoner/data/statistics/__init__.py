"""Tests of conditional independence on samples.

`reading.read_sample` turns a table into a `sample.Sample`, and `tester.Tester` tests it: categories
in `categorical`, and numbers in `residual`, on a `regression` that suits them. For a search,
`gaussian` and `additive` settle most tests on numbers sooner, and `joint` checks their rejections.
"""
