%! summary = "The nodes whose entropies matter, and the independences that generate all of theirs."
%! source = "the local Markov condition; Verma and Pearl (1988)"
%! reads = ["graph"]

% Here the observed nodes are those that an inequality involves. Any other node that leads
% to at most one kept node can be taken for a copy of its parents, so dropping it loses nothing.
kept(V) :- observed(V).
kept(V) :- latent(V), 2 { _leads(V, W) }.
_leads(U, V) :- edge(U, V), kept(V).
_leads(U, W) :- edge(U, V), not kept(V), _leads(V, W).

parent(U, V) :- kept(U), _leads(U, V).
ancestor(U, V) :- parent(U, V).
ancestor(U, W) :- ancestor(U, V), parent(V, W).

% Given its parents, V is independent of all the nodes that do not descend from it, together.
screened(U, V) :- kept(U), kept(V), U != V, not parent(U, V), not ancestor(V, U).

#show kept/1.
#show parent/2.
#show ancestor/2.
#show screened/2.
