%! name = "colliders"
%! summary = "What the observed independences alone force on any latent-free DAG that has them."
%! source = "Verma and Pearl (1990); Spirtes and Richardson (1996)"
%! reads = ["inseparable"]
%! [derives]
%! "collider(X,C,Y)" = "C is inseparable from X and from Y, and the sets that separate those two omit C"
%! "noncollider(X,C,Y)" = "likewise, but the sets that separate X and Y hold C"
%! "discriminated(X,Q,V,Y)" = "the path X, Q, V, Y makes V a collider, which no latent-free DAG allows"

% The observed ancestors of a separable pair separate it, and all its separators agree on
% a common neighbour.
_unshielded(X, C, Y) :- inseparable(X, C), inseparable(Y, C), X != Y, not inseparable(X, Y).
noncollider(X, C, Y) :- _unshielded(X, C, Y), precedes(C, X).
noncollider(X, C, Y) :- _unshielded(X, C, Y), precedes(C, Y).
collider(X, C, Y) :- _unshielded(X, C, Y), not noncollider(X, C, Y).

% A DAG needs X -> Q <- V and Q -> Y, and so V -> Y. Then X -> Q <- V -> Y is open given the
% ancestors of X and Y, unless V is one of them.
discriminated(X, Q, V, Y) :-
    collider(X, Q, V), noncollider(X, Q, Y), inseparable(V, Y),
    not precedes(V, X), not precedes(V, Y).
