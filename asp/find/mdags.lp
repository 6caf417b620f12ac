%! summary = "Guess an mDAG on given observed nodes. It stands in for the projection library."
%! reads = ["graph", "find/search"]
% A face is a set of two or more nodes, written as a number with bit I for node I.

#defined _face/1.
#defined _most_latent/1.

{ _bit((I, J)) } :- observed(U), observed(V), _number(U, I), _number(V, J), I != J.
arrow(U, V) :- _bit((I, J)), _number(U, I), _number(V, J).
:- arrow(U, V), arrow(V, U).

% The facets are faces, none inside another.
{ _bit(F) } :- _face(F).
:- _bit(F), _bit(G), _face(F), _face(G), F != G, F & G = F.
:- _most_latent(K), K < #count { F : facet(F) }.

facet(_facet(F)) :- _bit(F), _face(F).
member(V, _facet(F)) :- _bit(F), _face(F), _place(V, I), F & 2**I != 0.

% The graph has a parentless latent node for each facet.
latent(F) :- facet(F).
edge(F, V) :- member(V, F).
edge(U, V) :- arrow(U, V).

_number(V, I) :- _place(V, I).
_number(_facet(F), 100 + F) :- _face(F).

_cost((U, V)) :- edge(U, V).
