%! summary = "The nodes that a query conditions on, though they descend from one that it deletes."
%! source = "Evans (2012), Theorem 4.2, needs there to be none"
%! reads = ["graph"]

#defined given/2.
#defined deleted/2.

below(V) :- deleted(_, W), edge(W, V).
below(V) :- below(U), edge(U, V).

#show affected(Z) : below(Z), given(_, Z).
#show affected(Z) : below(Z), selected(Z).
