%! name = "sets"
%! summary = "Sets of observed nodes that a witness makes vary together. Any term S names one."
%! reads = ["separation", "skeleton", "precedence", "sources"]
%! [accepts]
%! "node_set(S)" = "S is a set to examine"
%! "in_set(V,S)" = "observed node V is a member of S"
%! [derives]
%! "tied(S)" = "no two members of S are d-separated by nodes that all lie outside it"
%! "root(V,S)" = "V is a member of S with no parent in it"
%! "serves(R,S)" = "source R feeds every root of S, and so reaches all of S once the rest is deleted"

#defined node_set/1.
#defined in_set/2.

% If any set outside S separates two members, then their ancestors outside S do.
target(_tie(S, X, Y), Y) :- node_set(S), observed(X), observed(Y), X < Y.
_tested(S, X, Y) :- node_set(S), in_set(X, S), in_set(Y, S), X < Y, not adjacent(X, Y).
source(_tie(S, X, Y), X) :- _tested(S, X, Y).
given(_tie(S, X, Y), Z) :- _tested(S, X, Y), precedes(Z, X), not in_set(Z, S).
given(_tie(S, X, Y), Z) :- _tested(S, X, Y), precedes(Z, Y), not in_set(Z, S).

_loose(S) :- _tested(S, X, Y), not connected(_tie(S, X, Y), Y).
tied(S) :- node_set(S), not _loose(S).

_has_parent(V, S) :- arrow(U, V), in_set(U, S).
root(V, S) :- in_set(V, S), not _has_parent(V, S).

_misses(R, S) :- random(R), root(V, S), not feeds(R, V).
serves(R, S) :- random(R), node_set(S), not _misses(R, S).
