%! summary = "Guess the edges of a GDAG on given observed and latent nodes."
%! reads = ["find/search"]

{ _bit((I, J)) } :- _number(_, I), _number(_, J), I != J.
edge(U, V) :- _bit((I, J)), _number(U, I), _number(V, J).
:- edge(U, V), edge(V, U).

_cost((U, V)) :- edge(U, V).
