%! name = "ic-star"
%! summary = "The third step of IC*."
%! source = "Pearl, Causality, section 2.6, R1 and R2"
%! reads = ["discovery/noncolliders"]

% The end of a path of marked edges is no ancestor of its start.
_marked_path(A, B) :- directed(A, B).
_marked_path(A, C) :- _marked_path(A, B), directed(B, C).
wants(arrowhead, A, B, marked_path(A, B)) :- _marked_path(A, B), circle(A, B).
