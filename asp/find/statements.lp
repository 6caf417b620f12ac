%! summary = "Separations that must hold in a graph, or must fail. Each is a query."
%! reads = ["separation"]

#defined _must_hold/1.
#defined _must_fail/1.

:- _must_hold(Q), target(Q, Y), not separated(Q, Y).
:- _must_fail(Q), not connected(Q, _).
