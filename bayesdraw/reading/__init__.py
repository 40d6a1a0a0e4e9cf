"""Scenario files, data files, prior files and typed arguments, turned into the model."""
