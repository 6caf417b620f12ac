%! summary = "The districts, each named by its least node, and the ancestry that orders their nodes."
%! reads = ["districts", "precedence"]

district(X, D) :- observed(X), D = #min { Y : same_district(X, Y) }.

#show district/2.
#show precedes/2.
