%! name = "moral"
%! summary = "The program has a model exactly when some DAG explains the unexplained edges."
%! source = "Verma and Pearl (1993), Lemma 2.3, in the elimination form of Li, Korb and Allison"
%! [inputs]
%! "adjacent(U,V)" = "the graph has the edge U -- V, where U < V"
%! "unexplained(U,V)" = "the edge is not yet an arrow or a marriage; given both ways round"
%! "candidate(V,U)" = "V may take its neighbour U as a parent"
%! "required(U,V)" = "the DAG must have U -> V, and so V is no candidate of U"
%! [derives]
%! "picks(V,U)" = "U is a parent of V, unless U is removed before V"

#defined adjacent/2.
#defined unexplained/2.
#defined candidate/2.
#defined required/2.

% Parents of one child get married, so every node picks a clique.
{ picks(V, U) } :- candidate(V, U).
:- picks(V, A), picks(V, B), A < B, not adjacent(A, B).

% Take the DAG apart from its sinks. A node can go once each of its edges leads to one of
% its parents, or was explained by a node that went before. No atom supports itself in a
% stable model, so the removals happen in some order, and the DAG needs no test for cycles.
removed(V) :- unexplained(V, _), settled(V, U) : unexplained(V, U).
settled(V, U) :- unexplained(V, U), picks(V, U).

% A node that goes explains its arrows, and the marriages of its parents.
settled(U, V) :- removed(V), picks(V, U), unexplained(U, V).
settled(A, B) :- married(A, B).
settled(B, A) :- married(A, B).
married(A, B) :-
    removed(V), picks(V, A), picks(V, B), A < B, unexplained(A, B),
    not required(A, B), not required(B, A).

% A node whose own edges are all explained can still marry its neighbours.
removed(V) :- candidate(V, _), not unexplained(V, _).

:- unexplained(V, _), not removed(V).

#show picks/2.
