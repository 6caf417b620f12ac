%! summary = "Nodes that one graph can make agree on a random bit, with the rest constant, and the other cannot."
%! source = "Steudel and Ay (2015)"
%! reads = ["sources"]

#defined twin/2.

% One source is to reach the whole set.
1 { origin(R) : random(R) } 1.
{ agrees(V) } :- observed(V).
passed(V) :- agrees(V), origin(R), feeds(R, V).
passed(W) :- agrees(W), passed(V), arrow(V, W).
:- agrees(V), not passed(V).

% In the other graph, every source misses a member that has no parent in the set.
mirrored(A) :- agrees(V), twin(V, A).
fed(B) :- mirrored(A), arrow(A, B).
misses(R) :- random(R), mirrored(A), not fed(A), not feeds(R, A).
:- random(R), not misses(R).

#show agrees/1.
