"""Options and a scenario, made into a run, a session, a study or an answer. The commands and Python both call this."""
