%! name = "counterexample"
%! summary = "A way for the sources to choose among k outcomes, whatever those outcomes are."
%! [inputs]
%! "sees(W,V,C)" = "world W, a setting of all the sources, gives node V the setting C"
%! "seed(W,I)" = "world W must give outcome I"
%! [derives]
%! "confuses(V,I,J)" = "V's sources do not always tell outcomes I < J apart"

#defined seed/2.

% Every world gives one outcome, and every outcome occurs.
row(0..k-1).
1 { gives(W, I) : row(I) } 1 :- sees(W, _, _).
:- row(I), not gives(_, I).
:- seed(W, I), not gives(W, I).

% This is a classical model for every support in which no node confuses two outcomes that it
% is a root of: a node that confuses them sees a parent differ, or has the same value in both.
_meets(V, C, I) :- gives(W, I), sees(W, V, C).
confuses(V, I, J) :- _meets(V, C, I), _meets(V, C, J), I < J.

#show confuses/3.
