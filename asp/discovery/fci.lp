%! name = "fci"
%! summary = "The rules that find every arrowhead, and the simplest one for tails."
%! source = "Zhang (2008), R1 to R4 and R8. R5 to R7 concern selection, which is assumed absent."
%! reads = ["discovery/noncolliders"]
%! [derives]
%! "asks(A,B,C)" = "a rule needs to know whether the sets that separate A and C hold B"

% R2. If C were an ancestor of A, the arrowhead on the way from A to C would be false.
wants(arrowhead, A, C, chain(A, B, C)) :- directed(A, B), arrowhead(B, C), circle(A, C).
wants(arrowhead, A, C, chain(A, B, C)) :- arrowhead(A, B), directed(B, C), circle(A, C).

% R3. D is an ancestor of A or of C, and B is an ancestor of neither, so not of D.
wants(arrowhead, D, B, kite(A, B, C, D)) :-
    noncollider(A, D, C), A < C, arrowhead(A, B), arrowhead(C, B), circle(D, B).

% R4. On a path from T whose inner nodes are all colliders and parents of C, every set
% that separates T and C holds those nodes. So it holds the last node B before C exactly
% when B is no collider.
_discriminates(T, A, C) :- arrowhead(T, A), directed(A, C), T != C, not joined(T, C).
_discriminates(T, B, C) :-
    _discriminates(T, A, C), arrowhead(A, B), arrowhead(B, A), directed(B, C).
_decides(T, A, B, C) :- _discriminates(T, A, C), arrowhead(B, A), circle(C, B).
asks(T, B, C) :- _decides(T, _, B, C).
wants(directed, B, C, discriminated(T, A, B, C)) :- _decides(T, A, B, C), inside(T, B, C).
_collides(T, A, B, C) :- _decides(T, A, B, C), outside(T, B, C).
wants(arrowhead, A, B, discriminated(T, A, B, C)) :- _collides(T, A, B, C), circle(A, B).
wants(arrowhead, B, C, discriminated(T, A, B, C)) :- _collides(T, A, B, C), circle(B, C).
wants(arrowhead, C, B, discriminated(T, A, B, C)) :- _collides(T, A, B, C).

% R8. Ancestry is transitive.
wants(directed, A, C, transitive(A, B, C)) :- directed(A, B), directed(B, C), circle(C, A).

#show asks/3.
