%! name = "support"
%! summary = "a distribution in I whose outcomes no classical model has"
%! proves = "interesting"
%! source = "Fraser (2020); Khanna, Ansanelli, Pusey and Wolfe (2023)"
%! reads = ["supports/propose"]
%! certificate = "support"
%! search = true
%! proposes = true
%! order = 90
%! max_observed = 6
%! fires_on = ["instrumental", "triangle", "square"]
%! silent_on = ["sprinkler", "open-10"]

% A model is a support that simple means do not show to be feasible. supports/counterexample.lp
% looks for a classical model of it, and each one rules out many later proposals.
% supports/worlds.lp has the last word on a support that survives, which counts only with an
% exact distribution in I.

% The search sets this once every support of fewer than k outcomes has a classical model.
#defined smaller_are_feasible/0.

% A source that serves every pair across two feasible groups of outcomes can choose between
% them, so their union is feasible too. A group is a bit mask.
_group(1..2**k - 1).
_in(I, A) :- _group(A), row(I), A & 2**I > 0.
_split(A, B) :- _group(A), _group(B), A < B, A & B = 0.
_feasible(2**I) :- row(I).
_feasible(A) :- _group(A), A < 2**k - 1, smaller_are_feasible.
_feasible(A + B) :-
    _split(A, B), _feasible(A), _feasible(B), feeds(F, _),
    serves(F, I, J) : _in(I, A), _in(J, B).

applies :- not _feasible(2**k - 1).
