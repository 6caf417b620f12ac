%! name = "colliders"
%! summary = "The second step of IC* and of FCI."
%! source = "Pearl, Causality, section 2.6"
%! reads = ["discovery/marks"]

% A common neighbour that was an ancestor of A or of C would be needed to separate them.
wants(arrowhead, A, B, collider(A, B, C)) :-
    outside(A, B, C), joined(A, B), joined(B, C), not arrowhead(A, B).
