%! name = "skeleton"
%! summary = "Which observed nodes the canonical projection joins."
%! source = "Pienaar (2017), Definition 6"
%! reads = ["projection"]
%! [derives]
%! "confounded(X,Y)" = "X and Y differ and lie in one facet; holds both ways round"
%! "adjacent(X,Y)" = "an arrow or a facet joins X and Y; holds both ways round"

confounded(X, Y) :- member(X, F), member(Y, F), X != Y.

adjacent(X, Y) :- confounded(X, Y).
adjacent(X, Y) :- arrow(X, Y).
adjacent(Y, X) :- arrow(X, Y).
