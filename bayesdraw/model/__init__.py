"""What a scenario is: outcomes, draws, urns, hypotheses and their prior. Nothing here reads or writes."""
