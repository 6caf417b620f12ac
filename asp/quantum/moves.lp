%! summary = "Which sources a variable may depend on, found one source at a time."
%! reads = ["quantum/closure"]
%! [derives]
%! "block(S,B)" = "B is source S alone, or all the merged sources if S is one of them"
%! "moves(S,V)" = "the sources outside the block of S do not determine V"
%! "within(S,but(B))" = "source S lies outside block B"

block(S, S) :- random(S), not merged(S).
block(S, merged) :- merged(S).
_block(B) :- block(_, B).

within(S, but(B)) :- random(S), _block(B), not block(S, B).
closure(cl(but(B))) :- _block(B).

moves(S, V) :- block(S, B), V = (x; y; a; b), shows(_, V), not known(V, cl(but(B))).

#show depends(V, S) : moves(S, V), token(V).
