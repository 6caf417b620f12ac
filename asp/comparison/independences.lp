%! summary = "Markov equivalence: a statement that holds in one graph and not in the other."
%! source = "Spirtes and Richardson (1996)"
%! reads = ["comparison/skeletons", "separation", "precedence"]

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

#show differs/2.
#show separator(X, Y, Z) : differs(X, Y), given(here(X, Y), Z).
