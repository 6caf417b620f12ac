%! summary = "Nodes that H can make agree on a random bit, with the rest constant, and G cannot."
%! source = "Steudel and Ay (2015)"
%! reads = ["sources"]
%! [inputs]
%! "twin(V,W)" = "V and W are namesakes in the two graphs, which stand side by side"
%! "in_h(V)" = "V is a node of H"

#defined twin/2.
#defined in_h/1.

% One source is to reach the whole set.
1 { origin(R) : random(R) } 1.
{ agrees(V) } :- in_h(V).
passed(V) :- agrees(V), origin(R), feeds(R, V).
passed(W) :- agrees(W), passed(V), arrow(V, W).
:- agrees(V), not passed(V).

% In G, every source misses a member that has no parent in the set.
mirrored(A) :- agrees(V), twin(V, A).
fed(B) :- mirrored(A), arrow(A, B).
misses(R) :- random(R), mirrored(A), not fed(A), not feeds(R, A).
:- random(R), not misses(R).

#show agrees/1.
