%! summary = "What every search for graphs shares: its sizes, and how it reports a graph."
%! reads = ["projection"]
% A space of graphs chooses atoms _bit/1, says what counts towards _cost/1, and gives each node
% a _number/2. Names here are private, which keeps them apart from a user's.

#defined _bit/1.
#defined _cost/1.
#defined _number/2.

#project _bit/1.

#show _latent(I) : latent(V), _number(V, I).
#show _edge(I, J) : edge(U, V), _number(U, I), _number(V, J).
#show _arrow(I, J) : arrow(U, V), _number(U, I), _number(V, J).
#show _member(I, J) : member(V, F), _number(V, I), _number(F, J).

% The graph is acyclic. Its nodes are wrapped so that no other #edge statement meets them.
#edge (_node(U), _node(V)) : edge(U, V).

% Sizes are asked for one at a time, smallest first.
#program size(_k).
#external _sized(_k). [free]
:- _sized(_k), not _k #count { C : _cost(C) } _k.
