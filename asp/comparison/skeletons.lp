%! summary = "Skeleton equivalence: the pairs that one graph joins and the other does not."
%! reads = ["skeleton"]
% The two graphs are given side by side. twin(V, W) pairs a node with its namesake, both ways.

#defined twin/2.

only_here(X, Y) :- adjacent(X, Y), X < Y, twin(X, A), twin(Y, B), not adjacent(A, B).

#show only_here/2.
