%! summary = "A way for the sources to choose among k outcomes, each far rarer than the last."
%! source = "new in gdag and not peer reviewed; the proof is in docs/compare.md"
%! reads = ["supports/counterexample"]
%! [inputs]
%! "latest(W,L)" = "L is the highest value that world W gives to a source"

% Value L of a source is far likelier than any outcome after L, so it cannot bring one about.
:- gives(W, I), latest(W, L), I > L.

#show gives/2.
