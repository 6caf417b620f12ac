%! summary = "Only the statements from which no given node can be dropped."
%! source = "Tian, Paz and Pearl (1998)"
%! reads = ["queries/statements"]

source(from_y, Y) :- partner(Y).
given(from_y, Z) :- given(from_x, Z).

% A minimal separator lies among the ancestors of the pair and of the selection.
relevant(V) :- source(_, V).
relevant(V) :- selected(V).
relevant(U) :- relevant(V), edge(U, V).
:- given(from_x, Z), not relevant(Z).

% Each of its members stops an open walk from either side.
stops(Q, Z) :- given(Q, Z), walks_into(Q, Z).
stops(Q, Z) :- given(Q, Z), edge(Z, V), walks_up(Q, V).
:- given(Q, Z), not stops(Q, Z).
