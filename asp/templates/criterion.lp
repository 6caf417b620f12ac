%! name = "mine"
%! summary = "three nodes that can agree, though no source reaches them all"
%! proves = "interesting"
%! certificate = "perfect-correlation"
%! fires_on = ["triangle"]
%! silent_on = ["bell", "A -> B -> C"]

% A working criterion, to change into yours. `gdag rules test FILE` looks for a counterexample,
% and `gdag rules vocabulary` lists the predicates that you can read.

% Choose: here, three observed nodes.
node_set(trio).
3 { in_set(V, trio) : observed(V) } 3.

% Constrain the choice.
:- serves(_, trio).

% Conclude. The criterion fires when some choice derives `applies`.
applies :- tied(trio).

% Give the checker its evidence. Without this and the header's certificate, a verdict is shown
% as a claim.
evidence(nodes, V) :- in_set(V, trio).
