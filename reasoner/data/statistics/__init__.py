"""Tests of conditional independence on samples.

`reading.read_sample` turns a table into a `sample.Sample`, and `tester.Tester` tests it.
"""
