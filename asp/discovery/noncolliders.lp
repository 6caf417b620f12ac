%! name = "noncolliders"
%! summary = "The first orientation rule of IC* and of FCI."
%! source = "Pearl, Causality, section 2.6, R1. Without its non-adjacency of A and C it is unsound."
%! reads = ["discovery/marks"]
%! [derives]
%! "noncollider(A,B,C)" = "B joins the non-adjacent A and C, and is an ancestor of one of them"

noncollider(A, B, C) :- inside(A, B, C), joined(A, B), joined(B, C).

% B is no ancestor of A, so it is one of C.
wants(directed, B, C, noncollider(A, B, C)) :-
    noncollider(A, B, C), arrowhead(A, B), circle(C, B).
