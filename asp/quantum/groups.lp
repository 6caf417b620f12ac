%! summary = "A partition of the sources into the groups that a theorem names."
%! reads = ["quantum/closure"]
%! [accepts]
%! "group(I,G)" = "G names the I-th group"
%! [derives]
%! "within(S,G)" = "source S lies in group G"

1 { within(S, G) : group(_, G) } 1 :- random(S).

% Success ties the merged sources together, so they lie in one group.
_holds_merged(G) :- merged(S), within(S, G), group(_, G).
:- 2 { _holds_merged(G) }.

#show grouped(I, S) : within(S, G), group(I, G).
#show group/2.
