%! name = "growing a model"
%! summary = "One more value for each source of a model, so that it gives an outcome that it missed."
%! reads = ["supports/worlds"]
%! [inputs]
%! "old(K,N)" = "K is a value that a source has already, and N says how much depends on it"
%! "uses(W,K)" = "the new world W gives some source the old value K"
%! "missing(Y)" = "the model does not give outcome Y"
%! "wanted(Y)" = "it must give Y afterwards"

% The new worlds are batch 0. What the nodes do in the old worlds is given as facts.

#defined old/2.
#defined uses/2.

% Old values that stand in the way go, with their worlds. The most useful are the last to go.
{ keep(K) } :- old(K, _).
dropped(W) :- uses(W, K), not keep(K).
#heuristic keep(K) : old(K, N). [N + 2, true]

#show keep/1.

#program batch(b).

:- wanted(Y), not occurs(b, Y).
#heuristic occurs(b, Y) : missing(Y). [1, true]
