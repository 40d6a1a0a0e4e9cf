"""Exact numbers, their logarithms and formulas over them. Nothing here knows about urns."""
