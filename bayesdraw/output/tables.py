"""The Bayes table of each step. Which rows show, and as fractions or decimals, is decided here for every page."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from ..engine import exact, logs
from ..engine.bayes import Belief, Steps
from ..engine.exact import ExactStep
from ..errors import TooLong
from ..model.draws import Draws, Tally
from ..model.hypotheses import Hypotheses
from ..model.labels import counted, listing
from ..model.numbers import fraction_text
from ..model.rationals import Rationals
from .blocks import Table
from .numbers import Style

HEADER = ("Hypothesis", "Prior", "Likelihood", "Numerator", "Posterior")
_MOST_FOR_FRACTIONS = 5000  # hypotheses; more rarely have short fractions, and finding that out takes time
_MOST_LEFT = 4  # outcomes whose counts are listed one by one


def top_rows(values: np.ndarray, top: int) -> np.ndarray:
    """The largest so many, in the file's order. Of equals, the earlier."""
    if len(values) <= top:
        return np.arange(len(values))
    edge = np.partition(values, -top)[-top]
    above = np.flatnonzero(values > edge + 1e-12)
    level = np.flatnonzero((values >= edge - 1e-12) & (values <= edge + 1e-12))
    return np.sort(np.concatenate([above, level[: top - len(above)]]))


def tally_words(hypotheses: Hypotheses, tally: Tally) -> str:
    label = hypotheses.urns.outcomes.label
    pairs = zip(tally.outcomes[:12].tolist(), tally.counts[:12].tolist(), strict=True)
    parts = [(label(outcome), count) for outcome, count in pairs]
    wordy = all(text[:1].isalpha() for text, _ in parts)
    words = [f"{count:,} {text}" if wordy else f"{text} ({counted(count, 'time')})" for text, count in parts]
    return listing(words, 12, len(tally.outcomes))


def step_title(steps: Steps, step: int) -> str:
    hypotheses, batch, last = steps.before.hypotheses, steps.batch, int(steps.draws[step])
    if isinstance(batch, Draws):
        return f"Draw {last:,}: {hypotheses.urns.outcomes.label(int(batch.outcomes[batch.codes[step]]))}"
    tally = batch[step : step + 1].tally
    span = f"Draws {last - tally.total + 1:,} to {last:,}" if tally.total > 1 else f"Draw {last:,}"
    return f"{span}: {tally_words(hypotheses, tally)}"


class Tables:
    """Makes the tables of a run in their order. `fractions` holds until one table's are no longer all short."""

    def __init__(self, hypotheses: Hypotheses, style: Style) -> None:
        self.hypotheses, self.style = hypotheses, style
        self.fractions = style.exact or (not style.decimal and len(hypotheses) <= _MOST_FOR_FRACTIONS)
        self._fine = hypotheses.urns.total.max() > 2**45  # whether a share short of 1 may round to it
        self._last: tuple[Belief, np.ndarray] | None = None  # the latest belief that has exact weights

    def prior(self, belief: Belief) -> Table:
        rows, rest = self._rows(belief.log_posterior)
        cells = self._decimals(belief.posterior, belief.log_posterior, rows, rest)
        remarks: list[str] = []
        try:
            if self.fractions:
                weights = exact.all_weights(belief, self.style.exact_digits)
                values = _fractions(exact.normalised(weights), rows, rest)
                if all(map(self.style.fits, values)):
                    cells, remarks = list(map(fraction_text, values)), cells
        except TooLong:
            if self.style.exact:
                raise
        table = Table("Before any draw", HEADER[:2], [], ("Total", "1"))
        return self._filled(table, [cells], remarks, belief.posterior, belief.log_posterior, rows, rest)

    def of(self, steps: Steps) -> Iterator[Table]:
        known = self._last[1] if self._last and self._last[0] is steps.before else None
        exact_steps = exact.steps(steps, self.style.exact_digits, known)
        log_numerator, seen = steps.log_numerator, steps.before.seen
        for step in range(len(steps)):
            rows, rest = self._rows(steps.log_posterior[step])
            posterior = self._decimals(steps.posterior[step], steps.log_posterior[step], rows, rest)
            columns, evidence = self._exact(exact_steps, steps.after, rows, rest)
            if not self.fractions:
                columns, evidence = self._rounded(steps, step, log_numerator[step], rows, rest)
                columns.append(posterior)
            table = Table(step_title(steps, step), HEADER, [], ("Total", "1", "", evidence, "1"))
            if not self.hypotheses.replacement:
                seen += steps.batch[step : step + 1].tally
                caption, left = self._left(seen, rows, steps.able[step])
                columns.append(left + [""] * (rest is not None))
                table = table._replace(header=(*HEADER, "Left"), footer=(*table.footer, ""), caption=caption)
            remarks = posterior if self.fractions else []
            yield self._filled(table, columns, remarks, steps.posterior[step], steps.log_posterior[step], rows, rest)

    def _rows(self, log_posterior: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
        rows = top_rows(log_posterior, self.style.top)
        if len(rows) == len(log_posterior):
            return rows, None
        rest = np.ones(len(log_posterior), bool)
        rest[rows] = False
        return rows, rest

    def _exact(
        self, exact_steps: Iterator[ExactStep], after: Belief, rows: np.ndarray, rest: np.ndarray | None
    ) -> tuple[list[list[str]], str]:
        if not self.fractions:
            return [], ""
        try:
            step = next(exact_steps)
        except TooLong:
            if self.style.exact:
                raise
            self.fractions = False
            return [], ""
        self._last = after, step.posterior.top
        prior, numerator, posterior = (_fractions(v, rows, rest) for v in (step.prior, step.numerator, step.posterior))
        values = [prior, _fractions(step.likelihood, rows, None), numerator, posterior, [step.evidence]]
        self.fractions = all(self.style.fits(value) for column in values for value in column)
        *columns, (evidence,) = (list(map(fraction_text, column)) for column in values)
        columns[1] += [""] * (rest is not None)
        return columns, evidence

    def _rounded(
        self, steps: Steps, step: int, log_numerator: np.ndarray, rows: np.ndarray, rest: np.ndarray | None
    ) -> tuple[list[list[str]], str]:
        log_prior, log_likelihood = steps.log_prior[step], steps.log_likelihood[step]
        sure = log_likelihood >= (0 if self.hypotheses.replacement else -1e-13)  # a tally's logs carry rounding
        if self._fine and sure.any():
            urns = self.hypotheses.urns
            sure &= urns.amounts(steps.batch[step : step + 1].tally.outcomes).sum(axis=0) == urns.total
        cells = zip(*(column[rows].tolist() for column in (steps.likelihood[step], log_likelihood, sure)), strict=True)
        likelihood = [self.style.probability(*cell) for cell in cells] + [""] * (rest is not None)
        evidence = float(steps.evidence[step])
        certain = evidence > 0.5 and bool(sure[log_prior > -np.inf].all())
        columns = [
            self._decimals(steps.prior[step], log_prior, rows, rest),
            likelihood,
            self._decimals(steps.numerator[step], log_numerator, rows, rest, certain),
        ]
        log_evidence = math.log2(evidence) if evidence > 1e-290 else float(logs.total(log_numerator))
        return columns, self.style.probability(evidence if evidence > 1e-290 else 0, log_evidence, certain)

    def _decimals(
        self, values: np.ndarray, log2: np.ndarray, rows: np.ndarray, rest: np.ndarray | None, whole: bool = True
    ) -> list[str]:
        """A column's cells. If it totals 1 (`whole`), one that stands alone is certain."""
        shown, log_shown = values[rows].tolist(), log2[rows].tolist()
        if rest is not None:
            shown.append(float(values.sum(where=rest)))
            log_shown.append(math.log2(shown[-1]) if shown[-1] > 1e-290 else float(logs.total(log2[rest])))
        certain, text = whole and log_shown.count(-math.inf) == len(shown) - 1, self.style.probability
        return [text(value, log, certain and value > 0.5) for value, log in zip(shown, log_shown, strict=True)]

    def _left(self, seen: Tally, rows: np.ndarray, able: np.ndarray) -> tuple[str, list[str]]:
        urns = self.hypotheses.urns
        if urns.outcomes.size > _MOST_LEFT:
            caption, left = "Left: balls still in each urn", urns.total[rows, None] - seen.total
        else:
            outcomes = np.arange(urns.outcomes.size)
            caption = f"Left: {' + '.join(urns.outcomes.labels(_MOST_LEFT))} still in each urn"
            left = urns.amounts(outcomes)[:, rows].T - seen.count(outcomes)
        pairs = zip(left.tolist(), able[rows].tolist(), strict=True)
        return caption, [" + ".join(map(str, counts)) if possible else "" for counts, possible in pairs]

    def _filled(
        self,
        table: Table,
        columns: list[list[str]],
        decimals: list[str],
        posterior: np.ndarray,
        log_posterior: np.ndarray,
        rows: np.ndarray,
        rest: np.ndarray | None,
    ) -> Table:
        names, bars, log2 = self.hypotheses.names(rows), posterior[rows].tolist(), log_posterior[rows].tolist()
        edge = max(log2) - 1e-12
        styles = ["dim" if log == -math.inf else "bold" if log >= edge > min(log2) else "" for log in log2]
        if rest is not None:
            names.append(f"({counted(len(posterior) - len(rows), 'other')})")
            bars.append(float(posterior.sum(where=rest)))
            styles.append("" if log_posterior.max(where=rest, initial=-np.inf) > -np.inf else "dim")
        pairs = zip(styles, decimals or [""] * len(names), strict=True)
        return table._replace(
            rows=list(zip(names, *columns, strict=True)),
            least_width=0 if decimals else self.style.figures + 5,
            remarks=["ruled out" if style == "dim" else decimal for style, decimal in pairs],
            bars=bars,
            styles=styles,
        )


def _fractions(values: Rationals, rows: np.ndarray, rest: np.ndarray | None) -> list[Fraction]:
    cells = [values.at(row) for row in rows.tolist()]
    return cells if rest is None else [*cells, Fraction(values.top[rest].sum(), int(values.bottom[0]))]
