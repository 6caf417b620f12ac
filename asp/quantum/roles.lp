%! summary = "Which source draws each token, and which nodes have and show each variable."
%! reads = ["quantum/link", "sources"]
%! [accepts]
%! "token(V)" = "V is a random value that one source draws"
%! "relayed(V)" = "a node that has V may show it"
%! "shows(N,V)" = "V is part of the output of node N"
%! [derives]
%! "draws(S,V)" = "source S draws token V"
%! "has(N,V)" = "a source or an observed parent gives V to N"

token(x).
relayed(V) :- token(V).

1 { draws(S, V) : random(S) } 1 :- token(V).
has(N, V) :- draws(S, V), feeds(S, N).
has(N, V) :- arrow(P, N), shows(P, V).

shows(N, a) :- alice(N).
shows(N, b) :- bob(N).
shows(N, herald(N)) :- swaps(N).
{ _relays(N, V) } :- has(N, V), relayed(V).
shows(N, V) :- _relays(N, V).

:- alice(N), not has(N, x).
:- token(V), not shows(_, V).

% Prefer to show little, and to draw a token from a node's own noise.
#heuristic _relays(N, V) : observed(N), relayed(V). [3, false]
#heuristic draws(noise(N), V) : observed(N), token(V). [2, true]

#show draws/2.
#show shows/2.
