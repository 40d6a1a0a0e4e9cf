"""Data files and prior files."""
