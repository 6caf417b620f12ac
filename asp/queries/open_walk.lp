%! summary = "The steps of the open walks of a query, from which a path is read."
%! reads = ["separation"]

#show rises(V) : walks_up(_, V).
#show enters(V) : walks_into(_, V).
#show reaches(Y) : connected(_, Y).
