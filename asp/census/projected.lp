%! summary = "Report a guessed GDAG's latent nodes and its projection as numbers. Needs n <= 7."
%! reads = ["census/gdags", "projection"]
% A model's costs are the quickest things to read from it. Nothing is minimised.

% Arrows and facets speak of an observed node by its rank among the observed nodes.
rank(V, R) :- observed(V), R = #count { U : observed(U), U < V }.
ranked_arrow(R, S) :- arrow(X, Y), rank(X, R), rank(Y, S), R < S.
ranked_member(R, F) :- member(V, F), rank(V, R).

#minimize { 2**V @4, V : latent(V); 0@4 }.
#minimize { 2**(S*(S-1)/2 + R) @3, R, S : ranked_arrow(R, S); 0@3 }.
#minimize { 2**(7*(F\4) + R) @(F/4 + 1), R, F : ranked_member(R, F); 0@2; 0@1 }.
