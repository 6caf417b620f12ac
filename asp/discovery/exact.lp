%! name = "exact"
%! summary = "The structures whose d-separations disagree least with a list of weighted tests."
%! source = "Hyttinen, Eberhardt and Järvisalo (2014)"
%! reads = ["separation", "ancestry"]
%! [inputs]
%! "independent(Q,Y,W)" = "a test with weight W found Y independent of the source of query Q"
%! "dependent(Q,Y,W)" = "a test with weight W found them dependent"
%! "tier(V,N)" = "V is in tier N, and is no ancestor of any node in an earlier tier"
%! "required(A,B)" = "A is a direct cause of B"
%! "forbidden(A,B)" = "A is not a direct cause of B"

#defined independent/3.
#defined dependent/3.
#defined tier/2.
#defined required/2.
#defined forbidden/2.

% Latent nodes with two children each give every pattern of independences there is.
{ edge(X, Y) } :- observed(X), observed(Y), X != Y, not forbidden(X, Y).
{ confounded(X, Y) } :- observed(X), observed(Y), X < Y.
latent(u(X, Y)) :- observed(X), observed(Y), X < Y.
edge(u(X, Y), (X; Y)) :- confounded(X, Y).
edge(A, B) :- required(A, B).

:- ancestor(V, V).
:- ancestor(B, A), tier(A, M), tier(B, N), M < N.

% So do structures that confound no node with its ancestor, if any arrow may be used.
:- confounded(X, Y), ancestor(X, Y), not forbidden(_, _).
:- confounded(X, Y), ancestor(Y, X), not forbidden(_, _).

overruled(Q, Y) :- independent(Q, Y, _), connected(Q, Y).
overruled(Q, Y) :- dependent(Q, Y, _), not connected(Q, Y).
:~ overruled(Q, Y), independent(Q, Y, W). [W, Q, Y]
:~ overruled(Q, Y), dependent(Q, Y, W). [W, Q, Y]

% Structures with the same independences count once.
_open(Q, Y) :- connected(Q, Y), observed(Y).
#project _open/2.

#show arrow(X, Y) : edge(X, Y), observed(X).
#show confounded/2.
#show overruled/2.
