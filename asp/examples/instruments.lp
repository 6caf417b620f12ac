%! summary = "the instruments for the effect of the exposures on the outcomes, each with its controls"

% Neither the instrument nor a control may be, or descend from, an exposure or an outcome.
late(V) :- exposure(V).
late(V) :- outcome(V).
late(V) :- late(U), edge(U, V).

% Choose them. The controls hold each node that the graph marks as adjusted.
1 { instrument(Z) : observed(Z), not late(Z) } 1.
{ control(W) } :- observed(W), not late(W), not instrument(W).
:- adjusted(W), not control(W).

source((relevance; exclusion), Z) :- instrument(Z).
given((relevance; exclusion), W) :- control(W).

% Given the controls, the instrument depends on each exposure ...
:- exposure(X), not connected(relevance, X).

% ... and on an outcome only through the effect of the exposures.
cut_edge(exclusion, X, V) :- exposure(X), edge(X, V).
:- outcome(Y), not separated(exclusion, Y).

#show instrument/1.
#show control/1.
