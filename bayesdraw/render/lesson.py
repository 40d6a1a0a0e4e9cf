"""A run as one HTML file that a student steps through. It holds every step in every view; its script shows one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from string import Template
from typing import BinaryIO

import numpy as np

from ..bayes import Steps
from ..engine.grouping import History, thinned
from ..engine.request import Request
from ..engine.result import Result
from ..engine.stopping import updates
from ..report.blocks import Block, Heading, Paragraph, Table, Tree
from ..report.figures import Figures, step_title
from ..report.problem import observer_words
from ..report.quiz import as_percent, question
from ..report.run_report import draw_words, reveal
from ..report.style import Style
from ..report.summary import summary
from ..report.views import VIEWS, Views, has_bayes_table
from ..report.words import masthead
from . import drawings
from .files import write_chunks
from .hypertext import HTML, asset, page_start, text

_MOST_STEPS, _MOST_ROWS = 100, 200
_DETAIL = 12  # in a longer run, so many draws come one by one, then so many in pairs, and so on


class LessonWriter:
    def __init__(self, request: Request, style: Style, file: BinaryIO, last: Sequence[Block] = ()) -> None:
        """`last` follows the summary."""
        style = style._replace(top=min(style.top, _MOST_ROWS))
        self._request, self._style, self._file, self._last = request, style, file, last
        self._views = Views(request.hypotheses, style, request.mass)
        self._colours = drawings.Colours(request.hypotheses.outcomes)
        self._history, self._count = History(_DETAIL), 0
        self._steps: list[Steps] = []

    def start(self) -> None:
        pass

    def add(self, steps: Steps) -> None:
        self._history.add(steps.batch)
        self._count += len(steps)
        self._steps += [steps] if self._count <= _MOST_STEPS else []

    def finish(self, result: Result) -> None:
        request, is_long = self._request, self._count > _MOST_STEPS
        blocks = list(updates(request.prior, thinned(self._history.tallies(), _MOST_STEPS))) if is_long else self._steps
        each = [(steps, step) for steps in blocks for step in range(len(steps))]
        result = replace(result, history=tuple(steps.batch.at(step) for steps, step in each))
        draws = np.array([0, *(steps.draws[step] for steps, step in each)])
        sections = zip(drawings.places(draws, draws), chain([self._first()], *map(self._sections, blocks)), strict=True)
        hidden = (Paragraph(said.lines[:1]) for said in reveal(request))  # without the advice about flags
        body = Template(asset("lesson.html")).substitute(
            header=self._header(result, is_long),
            urns=drawings.urns(request.prior, self._style, self._colours),
            last=len(each),
            views=self._switch(),
            draws='<button type="button" tabindex="-1">Start</button>' + "".join(self._chip(*pair) for pair in each),
            steps="".join(f'<section data-reach="{place:.2f}%" {section}</section>\n' for place, section in sections),
            curves=drawings.curves(result, draws),
            summary=HTML.render([*summary(result, self._views), *(hidden if each else ()), *self._last]),
            script=asset("lesson.js"),
        )
        write_chunks([(page_start(request.scenario.title, asset("lesson.css")) + body + HTML.end).encode()], self._file)

    def _header(self, result: Result, is_long: bool) -> str:
        request = self._request
        words = [draw_words(request, bool(result.draws)), observer_words(request.hypotheses.outcomes.observer)]
        words += ["The run is long, so its later steps each hold several draws."] if is_long else []
        title, *description, how = masthead(request.scenario, " ".join(filter(None, words)))
        return f'{HTML.render([title])}<div class="description">{HTML.render(description)}</div>{HTML.render([how])}'

    def _switch(self) -> str:
        names = list(VIEWS) if has_bayes_table(self._request.hypotheses) else []
        return "".join(
            f'<input type="radio" name="view" id="view-{name}" value="{name}" autocomplete="off"'
            f'{" checked" if name == self._style.view else ""}><label for="view-{name}">{name.title()}</label>'
            for name in names
        )

    def _chip(self, steps: Steps, step: int) -> str:
        """A draw in the row of draws. The slider serves the keyboard."""
        tally, outcomes = steps.batch.at(step), self._request.hypotheses.outcomes
        if tally.total > 1:
            inside = f"<span>{text(step_title(steps, step).partition(':')[0].removeprefix('Draws '))}</span>"
        else:
            label = outcomes.label(int(tally.outcomes[0]))
            ball = "" if label.isdecimal() else self._colours.ball(outcomes.bare(label))
            inside = f"{ball} <span>{text(label)}</span>"
        return f'<button type="button" tabindex="-1">{inside}</button>'

    def _first(self) -> str:
        prior = self._request.prior
        bars = drawings.prior_bars(self._views.before(prior), self._style) if has_bayes_table(prior.hypotheses) else ""
        hint = Paragraph(["Press Next, or the right arrow key, for the first draw."] if self._count else [])
        table = self._views.prior(prior)
        return _section(table.title, f"{HTML.render([_untitled(table), hint])}", bars)

    def _sections(self, steps: Steps) -> Iterator[str]:
        if has_bayes_table(self._request.hypotheses):
            yield from map(self._of_figures, self._views.of(steps))
            return
        for step, blocks in enumerate(self._views.shown(steps)):
            yield _section(step_title(steps, step), HTML.render(map(_untitled, blocks)), "", _guess(steps, step))

    def _of_figures(self, figures: Figures) -> str:
        views = []
        for name, view in VIEWS.items():
            picture = drawings.area(figures) if name == "counts" else ""
            shown = HTML.render(map(_untitled, view(figures, self._style)))
            views.append(f'<div class="view" data-view="{name}">{shown}{picture}</div>')
        bars = drawings.step_bars(figures, self._style)
        return _section(figures.title, "".join(views), bars, _guess(figures.steps, figures.step))


def _untitled(block: Block) -> Block:
    return block._replace(title="") if isinstance(block, Table | Tree) else block


def _guess(steps: Steps, step: int) -> str:
    asked = question(steps[step : step + 1])
    if asked is None:
        return ""
    fields = {"number": steps.draws[step], "question": text(asked.words), "answer": text(as_percent(asked.posterior))}
    return Template(asset("guess.html")).substitute(fields)


def _section(title: str, working: str, bars: str, guess: str = "") -> str:
    """From its class on."""
    start = f'class="{"step" if guess else "step answered"}">{HTML.render([Heading(title)])}'
    return f'{start}{guess}<div class="sides"><div class="working">{working}</div>{bars}</div>'
