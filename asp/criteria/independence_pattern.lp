%! name = "independence-pattern"
%! summary = "independences that no latent-free DAG has"
%! proves = "interesting"
%! source = "Evans (2023), Latent-free equivalent mDAGs"
%! reads = ["colliders"]
%! certificate = "independence-pattern"
%! order = 40
%! fires_on = ["bell", "hlp-15", "hlp-20", "square"]
%! silent_on = ["instrumental", "triangle", "hlp-16"]

% A DAG with these independences would join the inseparable pairs and have these colliders.
% In any set of its nodes, one comes last, and all its neighbours in the set point at it.
{ stuck(V) } :- observed(V).
cannot_be_last(V) :- collider(V, C, _), stuck(C).
cannot_be_last(V) :- noncollider(X, V, Y), stuck(X), stuck(Y).
:- stuck(V), not cannot_be_last(V).

% If no set is stuck, such a DAG exists (Dor and Tarsi 1992). It then has the graph's
% independences unless a discriminating path tells them apart.
{ path(X, Q, V, Y) : discriminated(X, Q, V, Y) } 1.
:- stuck(_), path(_, _, _, _).

applies :- stuck(_).
applies :- path(_, _, _, _).

evidence(stuck, V) :- stuck(V).
evidence(path, (X, Q, V, Y)) :- path(X, Q, V, Y).
