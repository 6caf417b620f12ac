%! name = "districts"
%! summary = "The sets of observed nodes that hidden common causes connect."
%! source = "Tian and Pearl (2002), who call them c-components"
%! reads = ["skeleton"]
%! [derives]
%! "same_district(X,Y)" = "a chain of facets joins observed X to observed Y, or they are one node"

same_district(X, X) :- observed(X).
same_district(X, Z) :- same_district(X, Y), confounded(Y, Z).
