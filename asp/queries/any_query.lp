%! summary = "One query whose sets are left open, so that one grounding answers every query."
%! reads = ["separation"]

#external source(0, V) : node(V).
#external given(0, V) : node(V).
#external deleted(0, V) : node(V).
#external asks(V) : node(V).

% A source that is no node reaches nothing, and tells the grounder that the query exists.
source(0, none).

open :- connected(0, Y), asks(Y).

#show open/0.
#show source/2.
#show given/2.
#show deleted/2.
#show asks/1.
#show walks_up/2.
#show walks_into/2.
