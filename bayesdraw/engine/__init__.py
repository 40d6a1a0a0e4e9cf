"""Runs, studies and probabilities: a request in, a result out. Nothing here reads, writes or knows a flag."""
