%! name = "perfect-correlation"
%! summary = "nodes that the independences let agree, though no source reaches them all"
%! proves = "interesting"
%! source = "Khanna, Ansanelli, Pusey and Wolfe (2023), setwise nonmaximality"
%! reads = ["sets"]
%! certificate = "perfect-correlation"
%! order = 30
%! max_observed = 60
%! fires_on = ["triangle", "instrumental"]
%! silent_on = ["bell", "square", "hlp-16"]

% Pick the nodes that are to equal one fair bit, while the others stay constant.
node_set(agree).
2 { in_set(V, agree) : observed(V) }.

% Classically, nodes that agree on a random bit need one source that reaches them all.
:- serves(_, agree).

% No independence of the graph forbids it.
applies :- tied(agree).

evidence(nodes, V) :- in_set(V, agree).
