%! name = "inseparable"
%! summary = "The pairs that no set of observed nodes d-separates, in a graph without selection."
%! source = "Verma and Pearl (1990): such a pair is joined by an inducing path"
%! reads = ["skeleton", "precedence"]
%! [derives]
%! "inseparable(X,Y)" = "no set of observed nodes d-separates observed X and Y; holds both ways round"

inseparable(X, Y) :- adjacent(X, Y).

% One test is enough: condition on the observed ancestors of X and Y. A path is then open
% exactly when every observed node inside it is a collider and one of those ancestors.
_points_at(X, V) :- arrow(X, V).
_points_at(X, V) :- confounded(X, V).

% A common child of X and Y precedes neither, so each of those colliders is confounded.
% Only the pairs that a path of such nodes joins are worth testing.
_colliders(X, V) :- _points_at(X, V), confounded(V, _).
_crosses(X, F) :- _colliders(X, V), member(V, F).
_colliders(X, W) :- _crosses(X, F), member(W, F).
_doubtful(X, Y) :- _colliders(X, Y), X < Y, not adjacent(X, Y).
_doubtful(X, Y) :- _colliders(X, V), arrow(Y, V), X < Y, not adjacent(X, Y).

_step(X, Y, V) :- _doubtful(X, Y), _points_at(X, V).
_enters(X, Y, F) :- _open(X, Y, V), member(V, F).
_step(X, Y, W) :- _enters(X, Y, F), member(W, F).
_open(X, Y, V) :- _step(X, Y, V), precedes(V, X), V != Y.
_open(X, Y, V) :- _step(X, Y, V), precedes(V, Y), V != X.

inseparable(X, Y) :- _open(X, Y, V), _points_at(Y, V).
inseparable(Y, X) :- _open(X, Y, V), _points_at(Y, V).
