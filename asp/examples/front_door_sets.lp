%! summary = "the sets of mediators that meet the front-door criterion"

{ mediator(Z) } :- observed(Z), not exposure(Z), not outcome(Z).

% The mediators intercept every directed path from an exposure to an outcome.
reached(X) :- exposure(X).
reached(V) :- reached(U), edge(U, V), not mediator(V).
:- outcome(Y), reached(Y).

% No back-door path from the exposures to the mediators is open.
source(first, X) :- exposure(X).
cut_edge(first, X, V) :- exposure(X), edge(X, V).
:- mediator(Z), not separated(first, Z).

% The exposures block every back-door path from the mediators to the outcomes.
source(second, Y) :- outcome(Y).
given(second, X) :- exposure(X).
cut_edge(second, Z, V) :- mediator(Z), edge(Z, V).
:- mediator(Z), not separated(second, Z).

#show Z : mediator(Z).
