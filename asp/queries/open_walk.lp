%! summary = "The steps of the open walks of a query, from which a path is read."
%! reads = ["separation"]

#show rises(V) : _up(_, V).
#show enters(V) : _entered(_, V).
#show reaches(Y) : connected(_, Y).
