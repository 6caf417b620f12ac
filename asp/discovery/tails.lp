%! name = "tails"
%! summary = "The rules that find the remaining tails."
%! source = "Zhang (2008), R9 and R10, stated on walks, which are cheaper to find than paths"
%! reads = ["discovery/noncolliders"]

_open(A, C) :- arrowhead(A, C), circle(C, A).

% _leads(U, V, C): if the edge were U -> V, then U would be an ancestor of C, because an
% arrowhead at a non-collider directs the next edge away from it.
_leads(U, C, C) :- _open(_, C), possible(U, C).
_leads(T, U, C) :- _leads(U, V, C), directed(U, V), possible(T, U).
_leads(T, U, C) :- _leads(U, V, C), noncollider(T, U, V), possible(T, U).

% A is an ancestor of M or of W, and either leads on to C. R9 is the case in which W is C.
wants(directed, A, C, either_way(M, A, W, C)) :-
    _open(A, C), _leads(A, M, C), noncollider(M, A, W), M < W, _leads(A, W, C).
