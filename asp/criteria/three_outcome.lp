%! name = "three-outcome"
%! summary = "three outcomes that no sources can choose among"
%! proves = "interesting"
%! source = "new in gdag and not peer reviewed; the proof is in docs/new-criteria.md"
%! reads = ["sets"]
%! certificate = "three-outcome"
%! order = 60
%! max_observed = 25
%! fires_on = ["triangle"]
%! silent_on = ["bell", "hard-7"]

% Set I is where the two outcomes other than the I-th differ.
node_set(1..3).
1 { in_set(V, I) : observed(V) } :- node_set(I).

% A node that tells two outcomes apart also tells one of them from the third.
:- observed(V), 1 { in_set(V, I) } 1.

% A source can move between two outcomes only if it serves the set where they differ.
:- serves(R, I), serves(R, J), I < J.

% Tied sets put the three equally likely outcomes in I.
applies :- tied(1), tied(2), tied(3).

evidence(differ(I), V) :- in_set(V, I).
