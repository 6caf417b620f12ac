%! summary = "What some sources and variables determine, in every classical model of the table."
%! reads = ["quantum/roles"]
%! [accepts]
%! "needs(V,K)" = "the theorem needs V to lie in K, a term cl(...) of variables and sets of sources"
%! "closure(K)" = "K is another closure to work out"
%! "within(S,G)" = "source S belongs to the set called G"
%! [derives]
%! "known(V,K)" = "variable V lies in the closure K"
%! "merged(S)" = "S is one of the sources H that decide the heralds"

closure(K) :- needs(_, K).
_holds(cl(A), A) :- closure(cl(A)).
_holds(cl(A, B), (A; B)) :- closure(cl(A, B)).
_holds(cl(A, B, C), (A; B; C)) :- closure(cl(A, B, C)).
_holds(cl(A, B, C, D), (A; B; C; D)) :- closure(cl(A, B, C, D)).

% Equal inputs give equal outputs.
known(V, K) :- _holds(K, V), V = (x; y; a; b; c).
known(V, K) :- _decided(N, K), shows(N, V).
_decided(N, K) :- closure(K), observed(N), not _has_other_source(N, K), _read(P, K) : arrow(P, N).
_read(P, K) :- closure(K), arrow(P, _), known(V, K) : shows(P, V).

_drawn(S, K) :- _holds(K, G), within(S, G).
_has_other_source(N, K) :- closure(K), feeds(S, N), not _drawn(S, K).

% The merged sources must decide the heralds unaided. Given success, the heralds are constant,
% so every other closure has them.
{ merged(S) : random(S) } :- swaps(_).
within(S, merged) :- merged(S).
needs(herald(N), cl(merged)) :- swaps(N).
known(herald(N), K) :- swaps(N), closure(K), K != cl(merged).

applies :- known(V, K) : needs(V, K).

#heuristic merged(S) : random(S). [1, false]

#show merged/1.
