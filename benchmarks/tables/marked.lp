% Propose a levelled table with given levels and marked rows, on pairwise adjacent nodes.
% The inputs are node(V), arrow(U,V), feeds(S,V), level(I,L) and marked(I).

#defined marked/1.
#defined arrow/2.

row(0..k-1).
1 { mark(V, I) : node(V) } :- marked(I).

% Each node partitions the rows. Marked entries are equal only within a level.
{ same(V, I, J) } :- node(V), row(I), row(J), I < J.
same(V, J, I) :- same(V, I, J), I < J.
same(V, I, I) :- node(V), row(I).
:- same(V, I, J), same(V, J, L), not same(V, I, L), I < L.
:- same(V, I, J), mark(V, I), not mark(V, J).
:- same(V, I, J), mark(V, I), level(I, L), not level(J, L).
:- row(I), row(J), I < J, same(V, I, J) : node(V).

symbol(I, I) :- row(I).
symbol(k + I, I) :- marked(I).
pair(A, B, I, J) :- symbol(A, I), symbol(B, J), A < B.

agree(V, A, B) :- pair(A, B, I, J), same(V, I, J), B < k.
agree(V, A, B) :- pair(A, B, I, J), same(V, I, J), not mark(V, I).
differ(V, A, B) :- pair(A, B, I, J), node(V), not same(V, I, J).
differ(V, A, B) :- pair(A, B, I, J), mark(V, I), A < k, B >= k.
bars(confuses(V, A, B)) :- differ(V, A, B), agree(U, A, B) : arrow(U, V).

root(V, I) :- mark(V, I), not mark(U, I) : arrow(U, V).
bars(relies(S, I)) :- root(V, I), feeds(S, _), not feeds(S, V).

% The more that a table bars, the harder it is to label.
serves(S, A, B) :- feeds(S, _), pair(A, B, _, _),
    not bars(confuses(V, A, B)) : node(V), not feeds(S, V).
#heuristic serves(S, A, B) : feeds(S, _), pair(A, B, _, _). [2, false]
#heuristic bars(confuses(V, A, B)) : node(V), pair(A, B, _, _). [1, true]
#heuristic bars(relies(S, I)) : feeds(S, _), marked(I). [1, true]

#show same/3.
#show mark/2.
#show bars/1.
