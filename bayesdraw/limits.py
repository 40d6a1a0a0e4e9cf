"""The limits that the manual states."""

SCENARIO_BYTES = 2**20
SCENARIO_LEVELS = 50
HYPOTHESES = 5_000_000
COMBINATIONS = 20_000_000  # of a family's parameters, before `where` thins them
AMOUNTS = 100_000_000  # hypotheses times the keys of their urns
BALLS = 10**12
FORMULA_DIGITS = 10_000
EXACT_DIGITS = 100_000
COLUMN_DIGITS = 500_000_000  # in one exact number for each hypothesis, all together
COUNT = 10**15  # the largest count of draws or number on a ball: float64 holds every whole number up to here
LINE_CHARACTERS = 50_000_000
WORKBOOK_BYTES = 200_000_000  # once it is unpacked
WORKBOOK_CELLS = 20_000_000  # from A1 to the last cell of a sheet
SOURCES = 100
SOURCED_OUTCOMES = 10_000  # of all the sources together
COPIES = 1000
GROUPS = 1_000_000
GROUP_COUNTS = 20_000_000  # groups times the different outcomes that came up
STEP_COUNTS = 100_000_000  # the same for the steps of all groups, if any step is a tally
SEED = 10**300
PLAN_DRAWS = 10_000_000
LEAST_RISK = 1e-15  # of a plan, unless it is 0
BOTH_RISKS = 0.9  # together. At 1, a guess would meet them
SEQUENTIAL_DRAWS = 30_000  # of the fixed plan for the same risks
SEQUENTIAL_TALLIES = 10_000_000  # at which a sequential plan draws again
