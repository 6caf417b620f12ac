%! summary = "Permutations of the observed nodes that keep an mDAG. Projected, the models generate them all."
%! [inputs]
%! "kind(V,K)" = "observed node V may change places only with nodes of its kind K"
%! "arrow(U,V)" = "the mDAG has U -> V"
%! "member(V,F)" = "V lies in the facet F"

#defined kind/2.
#defined arrow/2.
#defined member/2.

1 { image(U, V) : kind(V, K) } 1 :- kind(U, K).
:- kind(V, _), not 1 { image(U, V) } 1.

% Arrows go to arrows, and each facet into a facet.
:- arrow(U, V), image(U, A), image(V, B), not arrow(A, B).
facet(F) :- member(_, F).
leaves(F, G) :- member(U, F), image(U, V), facet(G), not member(V, G).
:- facet(F), leaves(F, G) : facet(G).

% One symmetry for each first moved node and its image is enough to generate the group.
first_move(U, V) :- image(U, V), U != V, image(W, W) : kind(W, _), W < U.
:- not first_move(_, _).

#project first_move/2.
#show image/2.
