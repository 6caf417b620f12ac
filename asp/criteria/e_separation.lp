%! name = "e-separation"
%! summary = "an inseparable pair that deleting other nodes separates"
%! proves = "interesting"
%! source = "Evans (2012), Theorem 4.2; Pienaar (2017), Theorem 3, corrected"
%! reads = ["separation", "inseparable"]
%! certificate = "e-separation"
%! order = 20
%! fires_on = ["instrumental", "hlp-17", "e-separation-only"]
%! silent_on = ["bell", "triangle", "observed-confounder"]

% Pick two observed nodes that no observed set separates. Theorem 3 as printed excludes only
% some separators, and so fires on the latent-free graph observed-confounder.
1 { pair(X, Y) : inseparable(X, Y), X < Y, not adjacent(X, Y) } 1.
source(cut, X) :- pair(X, _).

% Any other observed node may be conditioned on or deleted.
{ given(cut, V); deleted(cut, V) } 1 :- observed(V), not pair(V, _), not pair(_, V).

% The theorem needs the conditioning set to be unaffected by the deletion.
:- given(cut, Z), deleted(cut, W), precedes(W, Z).

applies :- pair(_, Y), separated(cut, Y).

evidence(x, X) :- pair(X, _).
evidence(y, Y) :- pair(_, Y).
evidence(given, Z) :- given(cut, Z).
evidence(deleted, W) :- deleted(cut, W).
