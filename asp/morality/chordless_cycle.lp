%! name = "chordless_cycle"
%! summary = "Find a chordless cycle of four or more nodes that has only usable edges."
%! source = "Verma and Pearl (1993), Propositions 3.2 and 4.1"
%! [inputs]
%! "adjacent(U,V)" = "the graph has the edge U -- V; given both ways round"
%! "usable(U,V)" = "the cycle may have this edge; given both ways round"
%! [derives]
%! "start(V)" = "V is on such a cycle"
%! "on(V)" = "V is on that cycle, or on another that does not touch it"

#defined adjacent/2.
#defined usable/2.

{ on(V) } :- usable(V, _).
1 { start(V) : on(V) } 1.

% Nodes that each have two neighbours among them form cycles without chords.
:- on(V), not 2 { on(U) : usable(V, U) } 2.
:- on(U), on(V), adjacent(U, V), not usable(U, V).

% The cycle through the start is no triangle.
beside(U) :- start(V), usable(V, U), on(U).
:- beside(U), beside(V), adjacent(U, V).

#show start/1.
#show on/1.
