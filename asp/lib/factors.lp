%! name = "factors"
%! summary = "How to compute the factor of a set: its distribution when all other nodes are set by hand. Any term S names a set."
%! source = "Tian and Pearl (2002)"
%! reads = ["skeleton"]
%! [accepts]
%! "factor_node(S,V)" = "the set S holds the observed node V"
%! [derives]
%! "factor_ancestor(S,I,V)" = "step I keeps V as an ancestor of S among what step I-1 left, and sums out the rest"
%! "factor_district(S,I,V)" = "step I then keeps V, because facets join it to S among those ancestors"
%! "factor_identified(S,I)" = "step I leaves only S, so the observed distribution gives its factor"

#defined factor_node/2.

_last_step(N) :- N = #count { V : observed(V) }.
_step(S, 1) :- factor_node(S, _).
_step(S, I + 1) :- _beyond(S, I), _last_step(N), I < N.
_left(S, 0, V) :- _step(S, 1), observed(V).
_left(S, I, V) :- factor_district(S, I, V).

% Summing a factor over nodes that are no ancestors of S gives the factor of the others.
factor_ancestor(S, I, V) :- _step(S, I), factor_node(S, V).
factor_ancestor(S, I, U) :- factor_ancestor(S, I, V), arrow(U, V), _left(S, I - 1, U).

% That factor is a product over its own districts, each of which can be read off.
factor_district(S, I, V) :- _step(S, I), factor_node(S, V).
factor_district(S, I, W) :- factor_district(S, I, V), confounded(V, W), factor_ancestor(S, I, W).

_beyond(S, I) :- factor_district(S, I, V), not factor_node(S, V).
factor_identified(S, I) :- _step(S, I), not _beyond(S, I).
