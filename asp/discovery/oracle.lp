%! name = "oracle"
%! summary = "One minimal separator for each pair that has any, without a search."
%! source = "Tian, Paz and Pearl (1998); van der Zander and Liśkiewicz (2019)"
%! reads = ["graph"]
%! [inputs]
%! "pair(P,X,Y)" = "P names the observed nodes X and Y"
%! [derives]
%! "linked(P)" = "no set of observed nodes separates the pair"
%! "member(P,Z)" = "Z is in the pair's separator"

#defined pair/3.

% Separation is blocking in the moral graph of the pair's ancestors, where each node forms
% a clique, its family, with its parents.
_above(X, X; Y, Y) :- pair(_, X, Y).
_above(X, U) :- _above(X, V), edge(U, V).
_ancestral(P, V) :- pair(P, X, _), _above(X, V).
_ancestral(P, V) :- pair(P, _, Y), _above(Y, V).

% The first observed nodes on the ways out of X separate the pair, unless Y is among them.
_from_x(P, X) :- pair(P, X, _).
_from_x(P, V) :- _near(P, V), latent(V).
_family_x(P, V) :- _from_x(P, V).
_family_x(P, W) :- _from_x(P, V), edge(V, W), _ancestral(P, W).
_near(P, V) :- _family_x(P, V).
_near(P, U) :- _family_x(P, V), edge(U, V).
linked(P) :- pair(P, _, Y), _near(P, Y).

% Only those that can be reached from Y are needed.
_from_y(P, Y) :- pair(P, _, Y), not linked(P).
_from_y(P, V) :- _met(P, V), not _near(P, V).
_family_y(P, V) :- _from_y(P, V).
_family_y(P, W) :- _from_y(P, V), edge(V, W), _ancestral(P, W).
_met(P, V) :- _family_y(P, V).
_met(P, U) :- _family_y(P, V), edge(U, V).
member(P, Z) :- _met(P, Z), _near(P, Z).

#show linked/1.
#show member/2.
