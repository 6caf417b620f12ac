%! name = "labelling"
%! summary = "A labelling of the hybrids of a levelled table, whatever the table's entries are."
%! source = "new in gdag and not peer reviewed; the rules' numbers are those of docs/levelled-tables.md"
%! [inputs]
%! "level(I,L)" = "row I, of the rows 0 to k - 1, lies in level L"
%! "marked(I)" = "row I has a mark, so k + I is its starred symbol"
%! "takes(H,S,I)" = "hybrid H takes source S from row I"
%! "sees(H,V,C)" = "hybrid H gives the sources of node V the setting C"
%! "shares(S)" = "row 1 has the value of row 0 at source S, so no hybrid takes S from row 1"
%! [derives]
%! "confuses(V,A,B)" = "V's sources do not always tell the symbols A < B apart"
%! "relies(S,R)" = "rule 5 holds only if source S feeds every root of row R"

#defined marked/1.
#defined shares/1.

_source(S) :- takes(0, S, _).
_symbol(I, I) :- level(I, _).
_symbol(k + I, I) :- marked(I).

% A hybrid is of the latest row that it takes from, unless it takes from another of that level.
_latest(H, I) :- takes(H, 0, _), I = #max { J : takes(H, _, J) }.
_mixed(H, L) :- _latest(H, I), level(I, L), takes(H, _, J), level(J, L), J != I.
_of(H, I) :- _latest(H, I), not _mixed(H, _).
_borrows(H, I, S) :- _of(H, I), takes(H, S, J), J != I, not _shared(I, S).
_shared(1, S) :- shares(S).

% Rules 1 and 3: a row's own hybrid gives that row, and no mixture gives a far rarer one.
_gets(H, I) :- _of(H, I), not _borrows(H, I, _).
1 { _gets(H, A) : _symbol(A, R), R <= I } 1 :- _borrows(H, I, _).
1 { _gets(H, A) : _symbol(A, R), level(R, M), M <= L } 1 :- _mixed(H, L).

% Rule 2 holds for every table in which no node differs on two symbols that it confuses, while
% its parents agree on them.
_meets(V, C, A) :- _gets(H, A), sees(H, V, C).
confuses(V, A, B) :- _meets(V, C, A), _meets(V, C, B), A < B.

% Rule 4: one source must be rare for the row to be. It does not help with a lone unmarked row.
_guarded(I) :- marked(I).
_guarded(I) :- level(I, L), level(R, L), R != I.
1 { _trigger(I, S) : _source(S) } 1 :- _guarded(I).
_rare(H, I) :- _guarded(I), _of(H, I), level(I, L), _gets(H, A), _symbol(A, R), level(R, L).
:- _rare(H, I), _trigger(I, S), _borrows(H, I, S).

% Rule 5: one source carries the row's X, and every root that shows it reads that source.
1 { _carrier(I, S) : _source(S) } 1 :- marked(I).
_shows(H, I, R) :- marked(I), _of(H, I), level(I, L), _gets(H, R), marked(R), level(R, L).
:- _shows(H, I, _), _carrier(I, S), _borrows(H, I, S).
relies(S, R) :- _shows(_, I, R), _carrier(I, S).

#show confuses/3.
#show relies/2.
