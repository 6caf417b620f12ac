%! name = "orientations"
%! summary = "One model for each DAG whose moral graph is the given graph."
%! source = "Verma and Pearl (1993), Lemma 2.3"
%! [inputs]
%! "adjacent(U,V)" = "the graph has the edge U -- V; given both ways round"
%! "required(U,V)" = "the DAG must have U -> V"
%! "forbidden(U,V)" = "the DAG must not have U -> V"
%! [derives]
%! "arrow(U,V)" = "the DAG has U -> V"

#defined adjacent/2.
#defined required/2.
#defined forbidden/2.

% Orient some of the edges, without a cycle.
{ arrow(U, V) } :- adjacent(U, V), not forbidden(U, V).
:- required(U, V), not arrow(U, V).
#edge (U, V) : arrow(U, V).

% Moralising adds no edge that the graph lacks.
:- arrow(A, V), arrow(B, V), A < B, not adjacent(A, B).

% Every edge that is left unoriented joins two parents of one child.
married(A, B) :- arrow(A, V), arrow(B, V), A < B, adjacent(A, B).
:- adjacent(A, B), A < B, not arrow(A, B), not arrow(B, A), not married(A, B).

#show arrow/2.
