%! summary = "The ordered local Markov property. Each model is one independence, and together they imply all the observed ones."
%! source = "Richardson (2003)"
%! reads = ["projection"]
%! [inputs]
%! "varies(V,I)" = "observed node V is not constant, and is number I in a topological order"

#defined varies/2.

% Choose a set that holds its own ancestors, and its last node. Constant nodes are
% independent of everything, so they enter only as ancestors.
1 { last(V) : varies(V, _) } 1.
_earlier(U) :- last(V), varies(V, J), varies(U, I), I < J.
{ _inside(U) } :- _earlier(U).
_inside(V) :- last(V).
_inside(U) :- _inside(V), arrow(U, V).

% The last node's blanket is its district in that set, with the district's parents.
_district(V) :- last(V).
_touched(F) :- _district(V), member(V, F).
_near(V) :- _touched(F), member(V, F).
_district(V) :- _near(V), _inside(V).
_blanket(V) :- _district(V).
_blanket(U) :- _district(V), arrow(U, V).

given(V) :- _blanket(V), varies(V, _), not last(V).
apart(V) :- _inside(V), varies(V, _), not _blanket(V).
:- not apart(_).

% A set that could grow without changing the blanket says less than the larger one.
:- _earlier(V), not _inside(V), not _near(V), _inside(U) : arrow(U, V).

#show last/1.
#show apart/1.
#show given/1.
