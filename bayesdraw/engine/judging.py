"""Whether a study's verdicts are right."""

import numpy as np

from ..model.draws import RunningTally, Tallies
from ..model.groups import Group
from ..model.matching import twins
from .request import Request
from .stopping import verdict_groups

_INTEGRAL = 5000  # in the cells that a study counts its work in


class Judge:
    def __init__(self, request: Request) -> None:
        self._request, self.groups = request, verdict_groups(request.until)
        hidden, urns, truth = request.hidden, request.hypotheses.urns, request.truth
        self._twins = [] if hidden else twins(urns)
        # A hidden urn that is a hypothesis is judged as that one. Other contents are judged by their own chances.
        is_hypothesis = truth is not None and hidden and hidden.unknown[0] == urns.unknown[truth]
        self._met = [group.met_by(hidden) for group in self.groups] if hidden and not is_hypothesis else None
        about_hypotheses = not request.until or not all(isinstance(target.subject, Group) for target in request.until)
        lacks_hypothesis = bool(hidden) and truth is None and about_hypotheses
        self.has_truth = not lacks_hypothesis and None not in (self._met or ())

    @property
    def cost(self) -> int:
        """The work of reaching and judging one verdict, beyond what every state takes."""
        integrals = max((sum(doubt.integrals for doubt in group.doubts) for group in self.groups), default=0)
        return _INTEGRAL * integrals * (2 if self._met is None else 1)

    def credit(self, seen: Tallies | RunningTally, verdicts: np.ndarray) -> np.ndarray:
        """For each row of verdicts, the share that is right: if each hypothesis is true, or if the hidden urn is."""
        request, size = self._request, len(self._request.hypotheses)
        credit = verdicts[:, request.truths].sum(axis=1, keepdims=True) if request.hidden else verdicts[:, :size].copy()
        for alike in self._twins:
            credit[:, alike] = verdicts[:, alike].sum(axis=1, keepdims=True)
        for place, group in enumerate(self.groups):
            if not len(rows := np.flatnonzero(verdicts[:, size + place])):
                continue
            if self._met is None:
                holds = group.under_each(seen[rows])[:, [request.truth or 0] if request.hidden else slice(None)]
            else:
                holds = np.array(self._met[place])
            credit[rows] += verdicts[rows, size + place, None] * holds
        return np.asarray(credit)
