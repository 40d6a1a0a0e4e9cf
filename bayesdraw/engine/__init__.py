"""Sampling, Bayes' rule, stopping, summaries, studies and queries. Nothing here reads or writes."""
