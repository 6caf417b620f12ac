%! name = "graph"
%! summary = "The graph as written. Each <-> edge is a latent node with two children."
%! [inputs]
%! "observed(V)" = "V is an observed node"
%! "latent(V)" = "V is a latent node"
%! "selected(V)" = "V is a selection node, which every query conditions on"
%! "edge(U,V)" = "the graph has the edge U -> V"
%! [derives]
%! "node(V)" = "V is a node of any kind"

#defined observed/1.
#defined latent/1.
#defined selected/1.
#defined edge/2.

node(V) :- observed(V).
node(V) :- latent(V).
node(V) :- selected(V).

#show.
