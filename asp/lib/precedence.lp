%! name = "precedence"
%! summary = "Ancestry among the observed nodes, which stays small however many latent nodes there are."
%! reads = ["projection"]
%! [derives]
%! "precedes(X,Y)" = "X and Y are observed, and X is an ancestor of Y"

precedes(X, Y) :- arrow(X, Y).
precedes(X, Z) :- precedes(X, Y), arrow(Y, Z).
