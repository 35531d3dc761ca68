"""Renders dice, tables, hands and throws, for the demo, the tests and training."""
