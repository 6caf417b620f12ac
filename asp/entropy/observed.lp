%! summary = "For each query, the later observed nodes that are separated from its one source."
%! reads = ["separation"]

target(Q, Y) :- source(Q, X), observed(Y), X < Y, not given(Q, Y).

#show apart(Q, Y) : separated(Q, Y), target(Q, Y).
