%! summary = "The pairs that only one graph joins, and statements that only one graph implies."
%! source = "Spirtes and Richardson (1996)"
%! reads = ["skeleton", "separation", "precedence"]
%! [inputs]
%! "twin(V,W)" = "V and W are namesakes in the two graphs, which stand side by side"

#defined twin/2.

only_here(X, Y) :- adjacent(X, Y), X < Y, twin(X, A), twin(Y, B), not adjacent(A, B).

% Graphs with different independences differ in an inseparable pair, an unshielded collider or
% a discriminating path. In each case one of them joins the pair by a path of colliders.
points_at(X, V) :- arrow(X, V).
points_at(X, V) :- confounded(X, V).
colliders(X, V) :- points_at(X, V).
colliders(X, W) :- colliders(X, V), confounded(V, W).
linked(X, Y) :- colliders(X, V), points_at(Y, V), X < Y, not adjacent(X, Y).
linked(X, Y) :- only_here(X, Y).
tested(X, Y) :- linked(X, Y).
tested(A, B) :- linked(X, Y), twin(X, A), twin(Y, B).

% Condition on the pair's ancestors in its own graph, and ask the same of the other graph.
source(here(X, Y), X) :- tested(X, Y).
target(here(X, Y), Y) :- tested(X, Y).
given(here(X, Y), Z) :- tested(X, Y), precedes(Z, X), Z != Y.
given(here(X, Y), Z) :- tested(X, Y), precedes(Z, Y), Z != X.
source(there(X, Y), A) :- tested(X, Y), twin(X, A).
target(there(X, Y), B) :- tested(X, Y), twin(Y, B).
given(there(X, Y), C) :- given(here(X, Y), Z), twin(Z, C).

differs(X, Y) :- separated(here(X, Y), Y), connected(there(X, Y), _).

#show only_here/2.
#show differs/2.
#show separator(X, Y, Z) : differs(X, Y), given(here(X, Y), Z).
