%! summary = "Unfold a graph into one copy of each node for each setting of its held ancestors."
%! source = "Pienaar (2017), section 4.1 and Corollary 4"
%! reads = ["graph"]
%! [inputs]
%! "held(W,A,X)" = "world W holds the parentless node A at its value X"
%! "asked(W,V)" = "an entropy in world W involves node V"

#defined held/3.
#defined asked/2.

% Only ancestors affect what is asked about, and a held node is a constant.
_needed(W, V) :- asked(W, V).
_needed(W, U) :- _reads(W, V, U), not held(W, U, _).
_reads(W, V, U) :- _needed(W, V), edge(U, V).

% A held value is felt by the descendants of its node alone.
feels(W, V, A, X) :- _reads(W, V, A), held(W, A, X).
feels(W, V, A, X) :- _reads(W, V, U), feels(W, U, A, X).

% Worlds in which V feels the same values share one copy of it, named after the first.
_differs(W, W2, V) :- feels(W, V, A, X), _needed(W2, V), not feels(W2, V, A, X).
_shares(W, W2, V) :-
    _needed(W, V), _needed(W2, V), W2 <= W, not _differs(W, W2, V), not _differs(W2, W, V).
copy(W, V, First) :- _needed(W, V), First = #min { W2 : _shares(W, W2, V) }.

#show copy/3.
#show felt(W, V, A) : feels(W, V, A, _), copy(W, V, W).
#show cause(First, U, W, V) : _reads(W, V, U), copy(W, U, First), copy(W, V, W).
