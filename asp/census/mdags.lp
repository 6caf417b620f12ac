%! summary = "Guess an mDAG on the nodes 0..n-1, with its edges pointing upwards."
%! reads = ["graph"]
% This stands in for the projection library, since an mDAG is its own projection. A set of
% nodes is written as a number, with bit V for node V.

observed(0..n-1).

% Where only facets of two nodes will be assumed, the others need not be ground.
#defined only_pairs/0.
face(2**U + 2**V) :- observed(U), observed(V), U < V.
face(F) :- F = 1..2**n-1, F & (F-1) != 0, not only_pairs.

{ arrow(U, V) } :- observed(U), observed(V), U < V.

% The facets are faces, none inside another.
{ chosen(F) } :- face(F).
:- chosen(F), chosen(G), F != G, F & G = F.

facet(f(F)) :- chosen(F).
member(V, f(F)) :- chosen(F), observed(V), F & 2**V != 0.

% d-separation sees only which pairs are confounded, so one latent node for each pair will do.
edge(U, V) :- arrow(U, V).
latent(l(U, V)) :- observed(U), observed(V), U < V.
edge(l(U, V), (U; V)) :- latent(l(U, V)), member(U, F), member(V, F).
