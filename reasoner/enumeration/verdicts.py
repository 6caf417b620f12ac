"""What the built-in criteria say of one graph after another, remembered by projection."""

from functools import lru_cache

from gdag.asp.criterion import Criterion, criteria
from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.reasoner.criteria.apply import apply, confirm
from gdag.reasoner.criteria.kind import Certificate, kind_named
from gdag.reasoner.enumeration.grounded import GroundedCriteria
from gdag.reasoner.enumeration.packed import encode
from gdag.reasoner.structure.mdag import MDAG

# On more observed nodes than this, each graph is grounded by itself.
_SHARED = 6
_REMEMBERED = 50_000


def is_graphical(criterion: Criterion) -> bool:
    """Return whether each model of a criterion is a proof, not just a witness to try."""
    proposes = criterion.certificate and kind_named(criterion.certificate).proposes
    return not (criterion.search or proposes)


class Verdicts:
    """The built-in criteria's answers on projections. Use it from one thread."""

    def __init__(self, deadline: Deadline) -> None:
        self.deadline = deadline
        self._grounded = GroundedCriteria()
        self._criteria = {criterion.name: criterion for criterion in criteria()}
        self._graphical = [criterion for criterion in criteria() if is_graphical(criterion)]
        self._fires = lru_cache(_REMEMBERED)(self._has_model)
        self._certificate = lru_cache(_REMEMBERED)(self._find_certificate)

    def fires(self, criterion: Criterion, mdag: MDAG) -> bool:
        """Return whether a built-in criterion proves its verdict."""
        if not criterion.fits(len(mdag.names)):
            return False
        if len(mdag.names) <= _SHARED and is_graphical(criterion):
            return self._fires(criterion.name, _packed(mdag))
        return self._certificate(criterion.name, mdag) is not None

    def deciding(self, mdag: MDAG) -> Criterion | None:
        """Return the first graphical criterion that fires."""
        return next((c for c in self._graphical if self.fires(c, mdag)), None)

    def confirm(self, criterion: Criterion, mdag: MDAG, dag: GDAG) -> None:
        """Have the checker confirm a criterion that fires, on a graph with this projection."""
        certificate = self._certificate(criterion.name, mdag)
        assert certificate
        confirm(dag, certificate, criterion.proves, self.deadline)

    def _has_model(self, name: str, packed: int) -> bool:
        return self._grounded.fires(self._criteria[name], packed, self.deadline)

    def _find_certificate(self, name: str, mdag: MDAG) -> Certificate | None:
        criterion = self._criteria[name]
        if len(mdag.names) <= _SHARED and is_graphical(criterion):
            return self._grounded.certificate(criterion, mdag.upward(), self.deadline)
        return apply(criterion, mdag.dag, self.deadline)


@lru_cache(maxsize=2**12)
def _packed(mdag: MDAG) -> int:
    return encode(mdag.upward())
