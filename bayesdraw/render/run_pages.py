"""A run as a page: its opening, a table for each step, and its summary."""

from collections.abc import Sequence
from itertools import chain

from ..bayes import Steps
from ..engine.request import Request
from ..engine.result import Result
from ..report.blocks import Block
from ..report.run_report import closing, opening
from ..report.style import Style
from ..report.views import Views
from .pages import Page


class PageWriter:
    def __init__(
        self, request: Request, style: Style, page: Page, last: Sequence[Block] = (), ends: bool = True
    ) -> None:
        """`last` follows the summary. Unless it `ends` the document, another run may follow."""
        self._request, self._views = request, Views(request.hypotheses, style, request.mass)
        self._page, self._last, self._ends, self._opened = page, last, ends, False

    def start(self) -> None:
        """The opening waits for the first table, so that an error in that leaves no output."""

    def _opening(self, has_draws: bool) -> list[Block]:
        opened, self._opened = self._opened, True
        return [] if opened else opening(self._request, self._views.style, has_draws)

    def add(self, steps: Steps) -> None:
        self._page.show(chain(self._opening(has_draws=True), chain.from_iterable(self._views.shown(steps))))

    def finish(self, result: Result) -> None:
        blocks = [*self._opening(has_draws=False), *closing(result, self._views), *self._last]
        (self._page.end if self._ends else self._page.show)(blocks)
