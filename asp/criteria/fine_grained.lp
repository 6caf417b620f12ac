%! name = "fine-grained"
%! summary = "a parentless node picks which of two others copies a third, against an entropic bound"
%! proves = "interesting"
%! source = "Pienaar (2017), section 4"
%! reads = ["projection"]
%! certificate = "entropy"
%! proposes = true
%! order = 50
%! max_observed = 20
%! fires_on = ["hlp-15", "hlp-16", "hlp-20"]
%! silent_on = ["bell", "triangle", "sprinkler", "hard-5"]

% A model only proposes a table. It counts once it is in I and an entropic inequality is proved
% that the table breaks.

% Give four nodes the parts of A, D, E and F in the paper. The others stay constant.
part(a; d; e; f).
1 { plays(V, P) : observed(V) } 1 :- part(P).
:- plays(V, P), plays(V, Q), P < Q.

points(P, Q) :- plays(U, P), plays(V, Q), arrow(U, V).
draws(P, L) :- plays(V, P), member(V, L).
shares(P, Q) :- draws(P, L), draws(Q, L), P != Q.

% Among the four, A is parentless, so it can be fine-grained.
:- points(_, a).
:- shares(a, _).

% D is the same in both worlds, and E and F can learn of it only from hidden causes. None of
% those serves all three, so what E and F know of D adds up to no more than its entropy.
:- points(_, d).
:- points(d, _).
:- draws(d, L), draws(e, L), draws(f, L).
:- points(f, e).

% With these links, the only independences that can be left are ones that the witness has.
informed :- points(a, f).
informed :- points(e, f).
applies :- points(a, e), informed, shares(d, e), shares(d, f).

% The paper's P′: A and D are fair bits, F = A D, and E is D when A = 0 and else 2.
row(0..1, 0..1).
value(A, D, a, A) :- row(A, D).
value(A, D, d, D) :- row(A, D).
value(A, D, e, (1 - A) * D + 2 * A) :- row(A, D).
value(A, D, f, A * D) :- row(A, D).

evidence(outcome(2 * A + D, X), V) :- value(A, D, P, X), plays(V, P).
