"""Helpers and stand-in games for the tests and the benchmarks."""
