%! name = "knowledge"
%! summary = "The marks that background knowledge gives outright."
%! reads = ["discovery/marks"]
%! [inputs]
%! "tier(V,N)" = "V is in tier N, and is no ancestor of any node in an earlier tier"
%! "required(A,B)" = "A is a direct cause of B"

#defined tier/2.
#defined required/2.

wants(directed, A, B, required(A, B)) :- required(A, B).

% Coming first does not make A a cause of B: they may have a hidden common cause.
wants(arrowhead, A, B, tier(A, B)) :- joined(A, B), tier(A, M), tier(B, N), M < N.
