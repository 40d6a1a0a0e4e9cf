"""The charts that follow a run's summary on a terminal."""

from collections.abc import Iterator

from ..engine.result import Result
from .blocks import Chart, Series
from .curves import leading, line_chart, parameter_axes
from .densities import densities, pictured_outcomes, rival_densities

_FEWEST_STEPS = 5


def has_history(result: Result) -> bool:
    """Whether there are steps enough for a chart to show more than the tables do."""
    return sum(tally.total > 0 for tally in result.history) >= _FEWEST_STEPS


def charts(result: Result) -> Iterator[Chart]:
    hypotheses, posterior = result.belief.hypotheses, result.belief.posterior
    if hypotheses.outcomes.sources and pictured_outcomes(result.belief):
        yield Chart("Posterior density of each rate", rival_densities(result.belief), scaled=True)
        return
    if hypotheses.lone_unknown:
        for outcome in pictured_outcomes(result.belief):
            title = f"Posterior density of the chance of {hypotheses.outcomes.label(outcome)}"
            yield Chart(title, densities(result, outcome)[-1:], filled=True)
        return
    axes = parameter_axes(result.belief)
    for axis in axes:
        marginal = axis.marginal(posterior.value)
        bulk = axis.bulk(marginal)
        yield Chart(f"Probability of each value of {axis.name}", [Series("", axis.values[bulk], marginal[bulk])], True)
    if not axes and result.draws:
        lines = leading(result, 4, 2e6)
        title = "Posteriors over the draws" if len(hypotheses) <= 4 else "The leaders over the draws"
        yield line_chart(title, [lines[row] for row in sorted(lines, key=lambda row: -posterior.log2[row])])
