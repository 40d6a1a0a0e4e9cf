"""Blocks and arrays, written out for the terminal, Markdown, LaTeX, HTML, CSV, JSON and plots."""
