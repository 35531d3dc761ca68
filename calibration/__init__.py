"""Measures the product, and fits the thresholds of its reader."""
