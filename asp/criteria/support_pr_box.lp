%! name = "pr-box"
%! summary = "a PR box on four nodes, whose outcomes no classical model has"
%! proves = "interesting"
%! source = "Popescu and Rohrlich (1994); Fraser (2020)"
%! reads = ["separation", "skeleton", "precedence"]
%! certificate = "support"
%! proposes = true
%! order = 55
%! max_observed = 15
%! fires_on = ["bell", "bilocal", "square"]
%! silent_on = ["instrumental", "triangle", "hard-7"]

% A model only proposes a table. It counts once it is in I and the possible worlds show that
% no classical model has its outcomes.

% Choose settings x and y and results a and b, as in a Bell test. Other nodes are constant.
role(x; y; a; b).
1 { plays(R, V) : observed(V) } 1 :- role(R).
:- observed(V), 2 { plays(R, V) }.
:- plays(a, A), plays(b, B), B < A.

% The results are joined, and neither is joined to the other side's setting.
:- plays(a, A), plays(b, B), not adjacent(A, B).
:- plays(x, X), plays(b, B), adjacent(X, B).
:- plays(y, Y), plays(a, A), adjacent(Y, A).

% In the box, two nodes are dependent exactly when each result is one of them or is given.
% If any such set separates them, then the results with all observed ancestors do.
test((x; y), (a; b)).
test(x, y).
source((R, S), V) :- test(R, S), plays(R, V).
target((R, S), V) :- test(R, S), plays(S, V).
involved((R, S), V) :- test(R, S), plays((R; S; a; b), V).
involved(Q, U) :- involved(Q, V), precedes(U, V).
given(Q, V) :- involved(Q, V), not source(Q, V), not target(Q, V).

% The box is then in I. Whether its outcomes are out of reach is left to the possible worlds.
applies :- connected((R, S), V) : test(R, S), plays(S, V).

% The settings and a are fair bits, and a + b = xy modulo 2.
bits(0..1, 0..1, 0..1).
evidence(outcome(4 * X + 2 * Y + A, X), V) :- bits(X, Y, A), plays(x, V).
evidence(outcome(4 * X + 2 * Y + A, Y), V) :- bits(X, Y, A), plays(y, V).
evidence(outcome(4 * X + 2 * Y + A, A), V) :- bits(X, Y, A), plays(a, V).
evidence(outcome(4 * X + 2 * Y + A, (A + X * Y) \ 2), V) :- bits(X, Y, A), plays(b, V).
