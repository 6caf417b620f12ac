%! summary = "One model for each statement that some observed nodes separate two others."
%! reads = ["separation"]

1 { source(from_x, X) : observed(X) } 1.
1 { partner(Y) : observed(Y) } 1.
{ given(from_x, Z) } :- observed(Z), not source(from_x, Z).

% Each pair comes once. Nodes are numbered, and this avoids grounding every pair.
up_to_x(X) :- source(from_x, X).
up_to_x(V - 1) :- up_to_x(V), V > 0.
:- partner(Y), up_to_x(Y).

:- partner(Y), not separated(from_x, Y).

#show x(X) : source(from_x, X).
#show y(Y) : partner(Y).
#show z(Z) : given(from_x, Z).
