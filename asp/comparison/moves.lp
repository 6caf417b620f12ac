%! summary = "The moves that enlarge an mDAG and keep its distributions. One model for each."
%! source = "Henson, Lal and Pusey (2014); Evans (2016), Proposition 6.1"
%! reads = ["skeleton", "sources"]

% Y may read X when it has all of X's parents and facets, for it could work X out anyway.
addable(X, Y) :-
    confounded(X, Y), not arrow(X, Y),
    arrow(P, Y) : arrow(P, X);
    member(Y, F) : member(X, F).

% A source is sealed when no node that it feeds lies in another facet.
sealed(R) :- random(R), F = R : feeds(R, V), member(V, F).

% A node that sees all that a sealed source feeds, and all their parents, can resample it.
sees(D, R) :-
    sealed(R), feeds(R, V), arrow(V, D),
    arrow(C, D) : feeds(R, C);
    arrow(P, D) : feeds(R, C), arrow(P, C).

% Such nodes can do so together if they share a source S. So they may as well share R.
mergeable(R, S) :- sees(D, R), feeds(S, D).

1 { add(X, Y) : addable(X, Y); merge(R, S) : mergeable(R, S) } 1.

#show add/2.
#show senders(C) : merge(R, _), feeds(R, C).
#show receivers(D) : merge(R, S), sees(D, R), feeds(S, D).
