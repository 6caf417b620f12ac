%! name = "stuck"
%! summary = "A consequence of moral.lp that grounding alone settles. It spares the solver most refutations."
%! source = "Verma and Pearl (1993), Proposition 4.2, applied again after each removal"
%! reads = ["morality/moral"]

% Let each node that could go explain every edge that any choice of its parents could.
% A node could go once it has no two neighbours, apart from each other, that both still need it.
apart(V, A, B) :- unexplained(V, A), unexplained(V, B), A < B, not adjacent(A, B).
relieved(V, A, B) :- apart(V, A, B), could_explain(V, A).
relieved(V, A, B) :- apart(V, A, B), could_explain(V, B).
could_go(V) :- candidate(V, _), relieved(V, A, B) : apart(V, A, B).

could_explain(U, V) :- could_go(V), candidate(V, U).
could_explain(A, B) :- could_go(V), candidate(V, A), candidate(V, B), unexplained(A, B).

:- unexplained(V, _), candidate(V, _), not could_go(V).
