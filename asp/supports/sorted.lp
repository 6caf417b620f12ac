%! name = "sorted proposals"
%! summary = "For larger supports: few orders of the outcomes, and a bound on the alphabets."
%! reads = ["supports/propose"]
%! [inputs]
%! "position(V,N)" = "observed node V is the N-th, from 0, with parents before their children"

% The outcomes can be listed so that those which agree on the first N nodes form a block.
_alike(0, I, J) :- pair(I, J).
_alike(N + 1, I, J) :- _alike(N, I, J), position(V, N), same(V, I, J).
:- _alike(N, I, J), J > I + 1, not _alike(N, I, I + 1).
_block(N, I, J) :-
    position(_, N), row(I), row(J), I <= J, _alike(N, I, J) : I < J;
    not _alike(N, I - 1, I), not _alike(N, J, J + 1).

% Within a block, larger blocks can come first.
:- _block(N, I, J), _block(N, J + 1, L), _alike(N - 1, J, J + 1), J - I < L - J - 1.

% Together, the nodes that have children get at most `spare` values beyond two each.
_first(V, J) :- arrow(V, _), row(J), not same(V, I, J) : pair(I, J).
_has(V, N) :- arrow(V, _), N = 3..k, N { _first(V, I) }.
:- spare + 1 { _has(V, N) }.
