%! name = "ancestry"
%! summary = "Directed paths."
%! reads = ["graph"]
%! [derives]
%! "ancestor(U,V)" = "a directed path of one or more edges leads from U to V"

ancestor(U, V) :- edge(U, V).
ancestor(U, W) :- ancestor(U, V), edge(V, W).
