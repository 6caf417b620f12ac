%! name = "projection"
%! summary = "The canonical projection, an mDAG with the same C and I as the graph."
%! source = "Pienaar (2017), Definitions 3 to 5"
%! reads = ["graph"]
%! [derives]
%! "arrow(X,Y)" = "a directed path with only latent nodes inside leads from observed X to observed Y"
%! "facet(F)" = "latent node F is the hidden common cause of a maximal set of observed nodes"
%! "member(V,F)" = "observed node V lies in facet F"

% A latent node below another one reaches nothing new, so only the topmost ones matter.
_top(F) :- latent(F), not _below_latent(F).
_below_latent(V) :- latent(V), edge(U, V), latent(U).

% Hidden paths grow from their first node, or from their last where that is less work.
#defined _backwards/0.
_hidden_path(U, V) :- not _backwards, edge(U, V), observed(U).
_hidden_path(U, V) :- not _backwards, edge(U, V), _top(U).
_hidden_path(U, W) :- not _backwards, _hidden_path(U, V), latent(V), edge(V, W).
_hidden_path(V, W) :- _backwards, edge(V, W), observed(W).
_hidden_path(U, W) :- _backwards, _hidden_path(V, W), latent(V), edge(U, V).

arrow(X, Y) :- _hidden_path(X, Y), observed(X), observed(Y).

_causes(F, V) :- _hidden_path(F, V), _top(F), observed(V).
_shared(F) :- _top(F), 2 { _causes(F, V) }.

% Only a node that causes F's first and last members can cause them all, and none can if
% F is the sole cause of one.
_one_cause(V) :- observed(V), not 2 { _causes(F, V) }.
_sole_cause(F) :- _causes(F, V), _one_cause(V).
_lowest(F, X) :- _shared(F), not _sole_cause(F), X = #min { V : _causes(F, V) }.
_ends(F, X, Y) :- _lowest(F, X), Y = #max { V : _causes(F, V) }.

% F is redundant when G causes all that F does. Of two equal ones, the first stays.
_overlap(F, G) :- _ends(F, X, Y), _causes(G, X), _causes(G, Y), F != G.
_within(F, G) :- _overlap(F, G), _causes(G, V) : _causes(F, V).
_redundant(F) :- _within(F, G), not _within(G, F).
_redundant(F) :- _within(F, G), G < F.

facet(F) :- _shared(F), not _redundant(F).
member(V, F) :- facet(F), _causes(F, V).
