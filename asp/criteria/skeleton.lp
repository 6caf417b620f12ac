%! name = "skeleton"
%! summary = "an uninteresting graph with the same independences and another skeleton"
%! proves = "interesting"
%! source = "Pienaar (2017), Theorem 1, from Evans (2016), Proposition 6.5"
%! reads = ["colliders"]
%! certificate = "skeleton"
%! order = 25
%! fires_on = ["instrumental", "hlp-17"]
%! silent_on = ["bell", "triangle", "e-separation-only"]

% The graph K can be taken latent-free, and then it joins exactly the inseparable pairs.
1 { k(X, Y); k(Y, X) } 1 :- inseparable(X, Y), X < Y.
#edge (X, Y) : k(X, Y).

% These three conditions give it the same independences.
:- collider(X, C, _), not k(X, C).
:- noncollider(X, C, Y), k(X, C), k(Y, C).
:- discriminated(_, _, _, _).

% A user may supply K.
#defined is_supplied/0.
#defined supplied/2.
:- supplied(X, Y), not k(X, Y).
:- is_supplied, k(X, Y), not supplied(X, Y).

% Its skeleton must have a pair that the graph's lacks.
1 { extra(X, Y) : k(X, Y), not adjacent(X, Y) } 1.

applies :- extra(_, _).

evidence(dag, (X, Y)) :- k(X, Y).
evidence(x, X) :- extra(X, _).
evidence(y, Y) :- extra(_, Y).
