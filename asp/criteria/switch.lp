%! name = "switch"
%! summary = "a mode that chooses which nodes show a random value"
%! proves = "interesting"
%! source = "new in gdag and not peer reviewed; the proof is in docs/new-criteria.md"
%! reads = ["sets"]
%! certificate = "switch"
%! order = 70
%! max_observed = 12
%! attempts = [{ modes = 2, pairs = 2 }, { modes = 2, pairs = 99 }, { modes = 3, pairs = 99 }]
%! fires_on = ["hard-1", "hard-5", "hard-6", "hard-7", "hlp-16"]
%! silent_on = ["bell", "open-2"]

% Two modes and two pairs come first, since their witness has only six outcomes.
#const modes = 2.
#const pairs = 2.
mode(0..modes - 1).

% A plain node shows the value X. A switched node shows the mode, and X in some modes.
{ plain(V); in_set(V, switched) } 1 :- observed(V).
{ in_set(V, shows(M)) : mode(M) } :- in_set(V, switched).
in_set(V, shows(M)) :- plain(V), mode(M).
in_set(V, live) :- plain(V).
in_set(V, live) :- in_set(V, switched).
:- not plain(_).

1 { pivot(B) : in_set(B, switched) } 1.
1 { pair(M, W) : in_set(W, shows(M)) } pairs.

% reads(W, S, R): R is in src(W, S), the sources of W and of its ancestors within S.
reads(W, S, R) :- in_set(W, S), feeds(R, W).
reads(W, S, R) :- in_set(W, S), arrow(U, W), reads(U, S, R).

% Once the constant nodes are deleted, a source that feeds less than another is part of it.
feeds_more(R, Q) :- feeds(R, V), in_set(V, live), random(Q), not feeds(Q, V).
absorbed(Q) :- feeds_more(R, Q), not feeds_more(Q, R).

% X depends only on the sources that every plain node reads. Those that the pivot reads
% through switched nodes form J, and the rest L.
skipped(R) :- random(R), plain(A), not reads(A, live, R).
common(R) :- random(R), not absorbed(R), not skipped(R).
in_j(R) :- common(R), pivot(B), reads(B, switched, R).
in_l(R) :- common(R), not in_j(R).

% Condition 1: changing J keeps the mode, and in mode 0 keeps X too.
keeps_mode(R) :- in_j(R), in_set(B, switched), not reads(B, live, R).
keeps_value(R) :- in_j(R), in_set(W, shows(0)), not reads(W, shows(0), R).
:- in_j(R), not keeps_mode(R).
:- in_j(R), not keeps_value(R).

% Condition 2: each source in L is hidden from some node in some mode in which it shows X.
hidden(R) :- in_l(R), pair(M, W), not reads(W, shows(M), R).
:- in_l(R), not hidden(R).

% Condition 3: the distribution is in I.
node_set(switched).
node_set(shows(M)) :- mode(M).
applies :- tied(S) : node_set(S).

evidence(plain, V) :- plain(V).
evidence(switched, V) :- in_set(V, switched).
evidence(shows(M), V) :- in_set(V, shows(M)).
evidence(pivot, B) :- pivot(B).
evidence(pair(M), W) :- pair(M, W).
