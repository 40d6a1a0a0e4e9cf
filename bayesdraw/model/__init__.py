"""What a scenario is: urns, hypotheses, labels, exact numbers and formulas. Nothing here reads or writes."""
