%! name = "parity"
%! summary = "bits with an even sum, on nodes that deleting the rest lets come apart"
%! proves = "interesting"
%! source = "Evans (2012, 2023); Fraser (2020)"
%! reads = ["separation", "skeleton", "precedence"]
%! certificate = "support"
%! proposes = true
%! order = 56
%! max_observed = 12
%! fires_on = ["instrumental", "hlp-20"]
%! silent_on = ["bell", "triangle", "hard-7"]

% A model only proposes a table. It counts once it is in I and the possible worlds show that
% no classical model has its outcomes.

% Choose nodes to be fair bits but for their even sum. Other nodes are constant.
2 { bit(V) : observed(V) } 7.
apart(X, Y) :- observed(X), observed(Y), X < Y, not adjacent(X, Y).
source((W, X, Y), X) :- W = (whole; part), apart(X, Y), bit(X), bit(Y).
target((W, X, Y), Y) :- W = (whole; part), apart(X, Y).

% Two of the bits are dependent exactly when all the others are given. If any such set
% separates them, then the other bits with all observed ancestors do.
involved(V) :- bit(V).
involved(U) :- bit(V), precedes(U, V).
given((whole, X, Y), V) :- apart(X, Y), involved(V), V != X, V != Y.
:- apart(X, Y), bit(X), bit(Y), not connected((whole, X, Y), Y).

% With the constant nodes deleted, a classical model would make some two independent.
given((part, X, Y), V) :- apart(X, Y), bit(V), V != X, V != Y.
deleted((part, X, Y), V) :- apart(X, Y), observed(V), not bit(V).
applies :- separated((part, X, Y), Y), apart(X, Y).

% Row R counts in binary on all the bits but the first, which makes the sum even.
before(0, 0).
before(V + 1, N) :- before(V, N), observed(V), not bit(V).
before(V + 1, N + 1) :- before(V, N), bit(V), N < 7.
row(0..2**N - 1) :- bit(V), before(V, N), N < 7.
digit(R, N, R / 2**(N - 1) \ 2) :- R = 0..63, N = 1..6.
digit(R, 0, S \ 2) :- R = 0..63, S = #sum { 1, N : N = 0..5, R & 2**N > 0 }.
evidence(outcome(R, D), V) :- row(R), bit(V), before(V, N), digit(R, N, D).
