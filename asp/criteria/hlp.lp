%! name = "hlp"
%! summary = "a latent-free DAG with the same independences, which the graph can simulate"
%! proves = "uninteresting"
%! source = "Henson, Lal and Pusey (2014)"
%! reads = ["skeleton", "inseparable"]
%! certificate = "hlp"
%! order = 10
%! fires_on = ["one-sided-bell", "observed-confounder", "sprinkler"]
%! silent_on = ["bell", "instrumental", "triangle"]

% The paper searches for a sequence of moves. One guess does the same: the DAG H they end in.
% H orients the skeleton. Only within a facet can it go against an arrow, as the next rules show.
1 { h(X, Y); h(Y, X) } 1 :- confounded(X, Y), X < Y.
h(X, Y) :- arrow(X, Y), not confounded(X, Y).
#edge (X, Y) : h(X, Y).

% A child that the graph does not let read V must work V out for itself, from V's parents
% in H and V's noise, which is put in a facet that they share.
copies(W, V) :- h(V, W), not arrow(V, W).
1 { noise_in(V, F) : member(V, F) } 1 :- copies(_, V).
_copier(W, V, F) :- copies(W, V), noise_in(V, F).
:- _copier(W, V, F), not member(W, F).

% H is acyclic, so a parent of V is one of W's if it is adjacent to W, as those in the facet are.
_outer_parent(U, V, F) :- h(U, V), noise_in(V, F), not member(U, F).
:- _outer_parent(U, V, F), _copier(W, V, F), not adjacent(U, W).

% So the graph produces all that H does, and its independences hold in H. If the two also
% have the same inseparable pairs, they are Markov equivalent.
:- inseparable(X, Y), not adjacent(X, Y).

applies.

evidence(dag, (X, Y)) :- h(X, Y).
evidence(copies, (W, V)) :- copies(W, V).
evidence(facet, (V, W)) :- noise_in(V, F), member(W, F).
