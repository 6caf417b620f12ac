%! summary = "Alice, Bob, and the path of entangled pairs that joins them."
%! reads = ["skeleton"]
%! [derives]
%! "alice(N)" = "node N is Alice"
%! "bob(N)" = "node N is Bob"
%! "link(M,N)" = "a facet sends a pair to M and N, and M is the nearer to Alice"
%! "swaps(N)" = "N lies inside the path, and tests its two qubits"

1 { alice(N) : observed(N) } 1.
1 { bob(N) : observed(N), not alice(N) } 1.

% Each node on the path hands on to a new one, until it is Bob.
_on_path(N) :- alice(N).
_on_path(N) :- link(_, N).
1 { link(M, N) : confounded(M, N), not alice(N) } 1 :- _on_path(M), not bob(M).
:- observed(N), 2 { link(M, N) }.
:- bob(N), not _on_path(N).

swaps(N) :- link(_, N), not bob(N).

% The table doubles with each swap.
:- 6 { swaps(N) }.

% Prefer a short path, and then an early Alice.
#heuristic swaps(N) : observed(N). [100, false]
#heuristic alice(N) : observed(N). [99 - N, true]

#show alice/1.
#show link/2.
