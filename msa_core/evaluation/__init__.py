"""Evaluation: metrics, splits, significance tests and comparing runs."""
