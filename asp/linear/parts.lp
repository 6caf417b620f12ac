%! summary = "Each model is a connected part of a district whose factor the table gives, with the steps that compute it."
%! reads = ["factors"]
%! [inputs]
%! "candidate(V)" = "V lies in the district"

#defined candidate/1.

1 { factor_node(part, V) : candidate(V) }.

_joined(V) :- factor_node(part, V), not factor_node(part, U) : candidate(U), U < V.
_joined(W) :- _joined(V), confounded(V, W), factor_node(part, W).
:- factor_node(part, V), not _joined(V).

:- not factor_identified(part, _).

#show.
#show ancestors(I, V) : factor_ancestor(part, I, V).
#show district(I, V) : factor_district(part, I, V).
