"""Results for the terminal, CSV, JSON, Markdown, LaTeX, HTML and plots."""
