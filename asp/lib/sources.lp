%! name = "sources"
%! summary = "The independent sources of randomness: the facets, and a private noise for each node."
%! reads = ["projection"]
%! [derives]
%! "random(R)" = "R is a source: a facet, or noise(V) for an observed node V"
%! "feeds(R,V)" = "source R is a parent of V in the canonical projection"

random(F) :- facet(F).
random(noise(V)) :- observed(V).

feeds(F, V) :- member(V, F).
feeds(noise(V), V) :- observed(V).
