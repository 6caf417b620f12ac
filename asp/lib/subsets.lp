%! name = "subsets"
%! summary = "Every set of observed nodes, for statements about all sets. Each node doubles the work."
%! reads = ["graph"]
%! [derives]
%! "subset(S)" = "S stands for a set of observed nodes, and each set has one such term"
%! "element(V,S)" = "V is in the set S"

% A set is its largest node with the set of the others. Bit masks would wrap at 32 nodes.
subset(_set()).
subset(_set(V, _set())) :- observed(V).
subset(_set(V, _set(U, S))) :- subset(_set(U, S)), observed(V), U < V.

element(V, _set(V, S)) :- subset(_set(V, S)).
element(U, _set(V, S)) :- subset(_set(V, S)), element(U, S).
