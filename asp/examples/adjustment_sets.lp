%! summary = "the sets to adjust for, to get the total effect of the exposures on the outcomes"

% A proper causal path leads from an exposure to an outcome without meeting another exposure.
% These are the nodes on such paths, other than their first.
affected(V) :- exposure(X), edge(X, V), not exposure(V).
affected(V) :- affected(U), edge(U, V), not exposure(V).
affects(Y) :- outcome(Y).
affects(U) :- affects(V), edge(U, V), not exposure(U).
causal(V) :- affected(V), affects(V).

% Adjusting for one of them, or for what it causes, would bias the effect.
forbidden(V) :- causal(V).
forbidden(V) :- forbidden(U), edge(U, V), not exposure(V).

% Choose the set. It holds each node that the graph marks as adjusted.
{ adjust(Z) } :- observed(Z), not exposure(Z), not outcome(Z), not forbidden(Z).
:- adjusted(Z), not adjust(Z).

% It must block every other path, and those remain once the causal ones lose their first edge.
source(bias, X) :- exposure(X).
given(bias, Z) :- adjust(Z).
cut_edge(bias, X, V) :- exposure(X), edge(X, V), causal(V).
:- outcome(Y), not separated(bias, Y).

#show Z : adjust(Z).
