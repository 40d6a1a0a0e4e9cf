"""What is said about a result, as blocks: headings, paragraphs, tables and charts."""
