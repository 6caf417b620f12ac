%! name = "exact"
%! summary = "The structures whose d-separations disagree least with a list of weighted tests."
%! source = "Hyttinen, Eberhardt and Järvisalo (2014)"
%! [inputs]
%! "observed(V)" = "V is one of the variables 0, 1, 2, ... A set of them has bit V for V"
%! "independent(X,Y,C,W)" = "a test with weight W found X and Y independent given the set C"
%! "dependent(X,Y,C,W)" = "a test with weight W found them dependent"
%! "tier(V,N)" = "V is in tier N, and is no ancestor of any node in an earlier tier"
%! "required(A,B)" = "A is a direct cause of B"
%! "forbidden(A,B)" = "A is not a direct cause of B"

#defined independent/4.
#defined dependent/4.
#defined tier/2.
#defined required/2.
#defined forbidden/2.

% Latent nodes with two children each give every pattern of independences there is.
pair(X, Y) :- observed(X), observed(Y), X < Y.
{ arrow(X, Y); arrow(Y, X); confounded(X, Y) } :- pair(X, Y).

precedes(X, Y) :- arrow(X, Y).
precedes(X, Z) :- precedes(X, Y), arrow(Y, Z).
:- precedes(V, V).
:- precedes(B, A), tier(A, M), tier(B, N), M < N.
:- required(A, B), not arrow(A, B).
:- forbidden(A, B), arrow(A, B).

% If no arrow is forbidden, maximal ancestral graphs are enough.
_ancestral :- not forbidden(_, _).
:- _ancestral, confounded(X, Y), precedes(X, Y).
:- _ancestral, confounded(X, Y), precedes(Y, X).
:- _ancestral, pair(X, Y), not arrow(X, Y), not arrow(Y, X), not confounded(X, Y),
    connected(X, Y, C) : _query(X, Y, C).

% Separation is decided by removing nodes one at a time, which the solver reasons about far
% better than paths. In the state (C, M), the set C has been given and M summed over.
_all(S) :- S = #sum { 2**V : observed(V) }.
_query(X, Y, C) :- pair(X, Y), _all(S), C = 0..S, C & (2**X + 2**Y) = 0.
_state((C, S - C - 2**X - 2**Y)) :- _query(X, Y, C), _all(S).
_gives((C, M), (C - 2**Z, M), Z) :- _state((C, M)), observed(Z), C / 2**Z = 1, M < C.
_sums((C, M), (C, M - 2**Z), Z) :- _state((C, M)), observed(Z), M / 2**Z = 1, C < M.
_removes(S, R, Z) :- _gives(S, R, Z).
_removes(S, R, Z) :- _sums(S, R, Z).
_state(R) :- _removes(_, R, _).

% _walk(S, X, A, Y, B): an open walk through removed nodes has the marks A at X and B at Y.
% _turns(S, X): X has a given descendant there, so a walk may turn back at X.
_walk((0, 0), X, tail, Y, head) :- arrow(X, Y), X < Y.
_walk((0, 0), X, head, Y, tail) :- arrow(Y, X), X < Y.
_walk((0, 0), X, head, Y, head) :- confounded(X, Y).
_walk(S, Y, B, X, A) :- _walk(S, X, A, Y, B), X < Y.
_walk(S, X, A, Y, B) :- _removes(S, R, Z), _walk(R, X, A, Y, B), X < Y, X != Z, Y != Z.
_collides(S, R, Z) :- _gives(S, R, Z).
_collides(S, R, Z) :- _sums(S, R, Z), _turns(R, Z).
_walk(S, X, A, Y, B) :- _collides(S, R, Z), _walk(R, X, A, Z, head), _walk(R, Y, B, Z, head), X < Y.
_walk(S, X, A, Y, B) :-
    _sums(S, R, Z), _walk(R, X, A, Z, P), _walk(R, Y, B, Z, Q), (P, Q) != (head, head), X < Y.
_turns(S, X) :- _removes(S, R, Z), _turns(R, X), X != Z.
_turns(S, X) :- _collides(S, R, Z), _walk(R, X, tail, Z, head).

connected(X, Y, C) :- _query(X, Y, C), _all(S), _walk((C, S - C - 2**X - 2**Y), X, _, Y, _).

overruled(X, Y, C) :- independent(X, Y, C, _), connected(X, Y, C).
overruled(X, Y, C) :- dependent(X, Y, C, _), not connected(X, Y, C).
:~ independent(X, Y, C, W), connected(X, Y, C). [W, X, Y, C]
:~ dependent(X, Y, C, W), not connected(X, Y, C). [W, X, Y, C]

% Trust the weightiest tests first. Structures with the same independences count once.
#heuristic connected(X, Y, C) : independent(X, Y, C, W). [W, false]
#heuristic connected(X, Y, C) : dependent(X, Y, C, W). [W, true]
#project connected/3.

#show arrow/2.
#show confounded/2.
#show overruled/3.
