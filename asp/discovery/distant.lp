%! name = "distant"
%! summary = "Where else a separator may lie, once no set of neighbours has separated a pair."
%! source = "Spirtes, Glymour and Scheines (2000), Possible-D-SEP, narrowed to possible ancestors"
%! [inputs]
%! "link(A,B)" = "no set of neighbours separates A and B"
%! "inside(A,B,C)" = "B joins A and C, and the sets that separate them hold B"
%! "arrowhead(A,B)" = "B is not an ancestor of A, even if some links are spurious"
%! [derives]
%! "candidate(X,Y,V)" = "if X and Y can be separated, some set of such V separates them"

#defined link/2.
#defined inside/3.
#defined arrowhead/2.

joined(A, B) :- link(A, B).
joined(B, A) :- link(A, B).
_possible(A, B) :- joined(A, B), not arrowhead(B, A).
_may_precede(A, B) :- _possible(A, B).
_may_precede(A, C) :- _may_precede(A, B), _possible(B, C).

% A separable pair is separated by the nodes that X reaches along paths of colliders within
% the ancestors of X and Y. If neighbours do not suffice, such a path starts X <-> U <-* W.
% Then U is an ancestor of Y and not of X. The same holds with X and Y exchanged.
_may_collide(A, B, C) :-
    joined(A, B), joined(B, C), A != C, not inside(A, B, C), not inside(C, B, A).
_turns(X, U) :- _may_collide(X, U, _).
_start(X, Y, U) :- _turns(X, U), joined(X, Y), _possible(U, Y).
_start(X, Y, U) :- _turns(X, U), _possible(U, T), T != X, joined(X, Y), Y != U, _may_precede(T, Y).
_doubtful(X, Y) :- _start(X, Y, _), _start(Y, X, _).

_within(X, Y, V) :- _doubtful(X, Y), _may_precede(V, X), V != X, V != Y.
_within(X, Y, V) :- _doubtful(X, Y), _may_precede(V, Y), V != X, V != Y.
_walk(X, Y, X, U) :- _doubtful(X, Y), _start(X, Y, U).
_walk(X, Y, V, W) :- _walk(X, Y, U, V), _may_collide(U, V, W), _within(X, Y, W).
_far(X, Y) :- _walk(X, Y, _, W), not joined(X, W).

candidate(X, Y, V) :- _far(X, Y), _far(Y, X), _walk(X, Y, _, V).
candidate(X, Y, V) :- _far(X, Y), _far(Y, X), joined(X, V), _within(X, Y, V).

#show candidate/3.
