%! summary = "Edges that a graph must have, or must not."
%! reads = ["skeleton"]

#defined _required/3.
#defined _forbidden/3.

_joins(U, "->", V) :- edge(U, V).
_joins(X, "<->", Y) :- confounded(X, Y).
_joins(X, "--", Y) :- adjacent(X, Y).

:- _required(U, M, V), not _joins(U, M, V).
:- _forbidden(U, M, V), _joins(U, M, V).
