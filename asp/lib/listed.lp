%! name = "listed"
%! summary = "Find observed nodes that lie inside the graph of a listed table, and give the evidence for a levelled-table certificate."
%! reads = ["skeleton"]
%! [accepts]
%! "listed(S,Item)" = "table S has this item: edge(12), facet(124) or row(Level, Place, entries...), with its columns numbered 1 to 9"
%! [derives]
%! "matched(S)" = "S is the table guessed, and some pairwise adjacent nodes lie inside its graph"

#defined listed/2.

% Each digit of an edge or a facet names a column.
_digit(T, edge(N), (N / 10; N \ 10)) :- listed(T, edge(N)).
_digit(T, facet(N), N / 10**I \ 10) :- listed(T, facet(N)), I = 0..8, N >= 10**I.

% Guess a table, the earlier the better, and a different node for each of its columns.
{ matched(T) : listed(T, _) } 1.
#heuristic matched(T) : listed(T, _), -T < 0. [1000 - T, true]
_item(Item) :- matched(T), listed(T, Item).
_column(C) :- matched(T), _digit(T, _, C).
1 { _stands(V, C) : observed(V) } 1 :- _column(C).
:- observed(V), 2 { _stands(V, C) }.
_kept(V) :- _stands(V, _).

% No two of these nodes are d-separated, and the rest are constant, so the table is in I.
:- _kept(U), _kept(V), U < V, not adjacent(U, V).

% Their edges and common causes are among the listed ones, so they can do no more.
:- arrow(U, V), _stands(U, B), _stands(V, C), not _item(edge(10 * B + C)).
_holds(N, C) :- _digit(_, facet(N), C).
_reaches(F, C) :- member(V, F), _stands(V, C).
_exceeds(F, N) :- _reaches(F, C), _holds(N, _), not _holds(N, C).
_within(F) :- facet(F), _item(facet(N)), not _exceeds(F, N).
:- facet(F), 2 { _reaches(F, C) }, not _within(F).

evidence(Item, ()) :- _item(Item).
evidence(column(C), V) :- _stands(V, C).
