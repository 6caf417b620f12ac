%! name = "forbidden"
%! summary = "The arrowheads that forbidden arrows imply."
%! reads = ["discovery/marks"]
%! [inputs]
%! "forbidden(A,B)" = "A is not a direct cause of B"

#defined forbidden/2.

% An arrowhead at A would also deny that A causes B through other nodes, which a forbidden
% arrow leaves open. It follows only when the pattern has no other way from A to B.
_allowed(A, B) :- possible(A, B), not forbidden(A, B).
_may_cause(A, B) :- forbidden(A, _), _allowed(A, B).
_may_cause(A, C) :- _may_cause(A, B), _allowed(B, C).
wants(arrowhead, B, A, forbidden(A, B)) :- forbidden(A, B), circle(B, A), not _may_cause(A, B).
