%! summary = "Leave the possible edges open, so that one grounding serves many graphs."

#defined _possible/2.

{ edge(U, V) } :- _possible(U, V).
