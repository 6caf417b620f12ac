%! summary = "Guess edits to a given graph. An edit adds or removes one -> or <-> edge."
%! reads = ["find/search"]
% _written/1 are the nodes that the graph names. _pair(L, X, Y) says that the latent node L
% would stand for X <-> Y. _had/1 lists the graph's own edges.

#defined _written/1.
#defined _pair/3.
#defined _had/1.

{ _bit((U, V)) } :- _written(U), _written(V), U != V.
edge(U, V) :- _bit((U, V)).
:- edge(U, V), edge(V, U).

{ _bit(L) } :- _pair(L, _, _).
latent(L) :- _pair(L, _, _), _bit(L).
edge(L, (X; Y)) :- _pair(L, X, Y), _bit(L).

_cost(E) :- _bit(E), not _had(E).
_cost(E) :- _had(E), not _bit(E).
