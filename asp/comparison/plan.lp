%! summary = "A plan by which the nodes of G draw the variables of any model of H, one by one."
%! source = "new in gdag and not peer reviewed; the proof is in docs/compare.md"
%! reads = ["separation"]
%! [inputs]
%! "edge(U,V)" = "an edge of H, whose facets are its latent nodes. All its nodes are the variables"
%! "other_arrow(U,V)" = "an arrow of G"
%! "other_feeds(S,V)" = "source S of G feeds V"
%! "slot(X,T)" = "step T, counted from 0, may draw X"
%! "routine(X,T)" = "X is drawn just before step T, after its parents and before its descendants"

#defined slot/2.
#defined routine/2.

step(T) :- slot(_, T).

% A step draws one variable at most, in a group that shares a source of G. Each node is drawn
% once, in a group that it belongs to.
{ draw(X, T) : slot(X, T) } 1 :- step(T).
busy(T) :- draw(_, T).
1 { at(S, T) : other_feeds(S, _) } 1 :- busy(T).
{ group(V, T) : other_feeds(S, V) } :- at(S, T).
:- busy(T), not group(_, T).
:- draw(V, T), observed(V), not group(V, T).
:- slot(V, _), observed(V), not 1 { draw(V, T) } 1.

% Idle steps come last, so that each plan has one numbering. Callers assume that this is packed
% while they search, and that it is not while they drop the needless steps of a plan.
{ packed }.
:- packed, draw(X, T), slot(X, T - 1), not busy(T - 1).

% Before a step, a facet may be forgotten by all. It can then be drawn again.
{ forget(F, T) } :- latent(F), slot(F, _), knows(_, F, T), busy(T).
live(X, T) :- knows(_, X, T), step(T), not forget(X, T).
:- draw(X, T), live(X, T).

% The group knows what it drew, and a node's children in G read its value.
knows(V, X, T + 1) :- knows(V, X, T), step(T), not forget(X, T).
knows(V, X, T + 1) :- draw(X, T), group(V, T).
knows(W, V, T + 1) :- draw(V, T), observed(V), other_arrow(V, W).

% The group samples X given what all its members know. That is the law of X given all the live
% variables if, in H, those that they know separate X from the others.
hidden(X, T) :- live(X, T), group(V, T), not knows(V, X, T).
source(T, X) :- draw(X, T).
given(T, X) :- live(X, T), not hidden(X, T).
:- hidden(X, T), not separated(T, X).

% A routine facet is drawn by its members, and a routine node by itself. No descendant is live
% yet, so it is enough that the node knows its parents.
knows(V, F, T) :- routine(F, T), latent(F), edge(F, V).
knows(V, V, T) :- routine(V, T), observed(V).
knows(W, V, T) :- routine(V, T), observed(V), other_arrow(V, W).
:- routine(V, T), edge(X, V), not knows(V, X, T).

#show draw/2.
#show group/2.
#show forget/2.
