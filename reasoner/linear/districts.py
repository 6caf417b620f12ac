"""A table split into districts. It is classical exactly when each district has a model."""

from functools import cache, cached_property

from threadpoolctl import ThreadpoolController

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.errors import TooLarge
from gdag.reasoner.data.distribution import Distribution
from gdag.reasoner.linear.factors import Factors, Marginal
from gdag.reasoner.linear.mixtures import lone_model
from gdag.reasoner.linear.model import Mechanisms, ModelJson, joined, largest_error, to_json
from gdag.reasoner.linear.network import Network, NodeTuple, Part
from gdag.reasoner.linear.relaxation import Relaxation
from gdag.reasoner.structure.projection import mdag

MAX_PARTED = 8
"""The most nodes of a district whose parts are listed."""


class District:
    """The nodes that some sources connect. It is `settled` once no method need look at it."""

    def __init__(self, network: Network, table: Distribution, nodes: NodeTuple) -> None:
        self.network, self.table, self.nodes = network, table, nodes
        self.sources = network.sources(nodes)
        self.model: Mechanisms | None = None
        self.settled = False

    @cached_property
    def marginal(self) -> Marginal:
        """The table on the district and its parents."""
        return Marginal(self.network, self.table, self.nodes)

    @cached_property
    def factor(self) -> Factors:
        """The district's own factor."""
        return Factors(self.marginal, [Part(self.nodes)])

    @cached_property
    def responses(self) -> Relaxation:
        """The program of the response functions, which treats all the sources as one."""
        return Relaxation(self.factor)

    @cached_property
    def parts(self) -> Factors:
        """The factors of all the parts that the table determines."""
        if len(self.nodes) > MAX_PARTED:
            raise TooLarge(f"inflation takes up to {MAX_PARTED} nodes that hidden causes connect")
        return Factors(self.marginal, self.network.parts(self.nodes))


class Districts:
    """Those with `hidden` causes, the smallest first, and the lone nodes."""

    def __init__(self, dag: GDAG, table: Distribution, deadline: Deadline) -> None:
        self.table = table
        self.network = Network(mdag(dag), [table.values[name] for name in table.nodes], deadline)
        found = [District(self.network, table, nodes) for nodes in self.network.districts]
        found.sort(key=lambda district: self.network.cells(self.network.scope(district.nodes)))
        self.hidden = [district for district in found if district.sources]
        self._lone = [district for district in found if not district.sources]

    def unsettled(self) -> list[District]:
        """Return the districts with several sources that are still open."""
        return [d for d in self.hidden if len(d.sources) > 1 and not d.settled]

    def model(self) -> ModelJson | None:
        """Return the model of the whole graph, if the districts' models make one."""
        models = [district.model for district in self.hidden if district.model]
        if len(models) < len(self.hidden):
            return None
        whole = joined([*models, *(lone_model(district.factor) for district in self._lone)])
        margin = float(self.table.margin)
        if margin and largest_error(self.network, whole, self.table) > margin * (1 - 1e-6) - 1e-13:
            return None
        return to_json(self.network, whole)


@cache
def libraries() -> ThreadpoolController:
    """Return the handle on BLAS's threads, which only slow down products as small as these."""
    return ThreadpoolController()
