%! name = "ordered-support"
%! summary = "a search for outcomes, each far rarer than the last, that no classical model has"
%! proves = "interesting"
%! source = "new in gdag and not peer reviewed; the proof is in docs/levelled-tables.md"
%! reads = ["supports/propose"]
%! certificate = "levelled-table"
%! search = true
%! order = 95
%! max_observed = 8
%! fires_on = ["instrumental", "triangle"]
%! silent_on = ["sprinkler"]

% A model is an ordered support that simple means do not label. supports/labelling.lp looks for
% a labelling of it, and each one that it finds rules out many later proposals.

% The rows are distinct.
:- pair(I, J), not root(_, I, J).

% The weights are not ours to choose, so separated nodes must never change together.
:- separates(Z, X, Y), agree(Z, I, J), I < J, not same(X, I, J), not same(Y, I, J).

% Smaller tables are searched first, so every part of this one has a labelling. A source that
% serves every pair across two parts could choose between their labellings. A part is a bit mask.
_part(1..2**(k - 1) - 1).
_across(A, I, J) :- _part(A), row(I), row(J), A & 2**I > 0, A & 2**J = 0.
_splits :- _part(A), feeds(F, _), serves(F, I, J) : _across(A, I, J).

applies :- not _splits.

% The fewer pairs each source serves, the harder a table is to label, so those come first.
#heuristic serves(F, I, J) : feeds(F, _), pair(I, J). [2, false]

% A node cannot show two values for one setting of its parents and its sources.
bars(confuses(V, I, J)) :- root(V, I, J).

#show bars/1.
