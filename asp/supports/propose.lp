%! name = "propose a support"
%! summary = "Supports of up to k outcomes, on any alphabets, that pass the tests of independence."
%! reads = ["separation", "skeleton"]
%! [derives]
%! "row(I)" = "I numbers an outcome"
%! "pair(I,J)" = "I < J are outcomes"
%! "same(V,I,J)" = "outcomes I and J agree on node V"
%! "root(V,I,J)" = "outcomes I < J differ on V, though they agree on all of its parents"
%! "separates(Z,X,Y)" = "the set of nodes Z, a bit mask, d-separates X < Y"
%! "agree(Z,I,J)" = "outcomes I and J agree on such a set Z"
%! "feeds(F,V)" = "source F, a facet or the noise of a node in none, feeds V"
%! "serves(F,I,J)" = "source F feeds every root of outcomes I and J"

% Only which outcomes agree on a node matters, so each node partitions the outcomes.
row(0..k-1).
pair(I, J) :- row(I), row(J), I < J.
{ same(V, I, J) : pair(I, J) } :- observed(V).
same(V, J, I) :- same(V, I, J), I < J.
same(V, I, I) :- observed(V), row(I).
:- same(V, I, J), same(V, J, L), not same(V, I, L), I < L.

% Feasibility depends on the roots alone, and more roots only make it harder.
root(V, I, J) :- observed(V), pair(I, J), not same(V, I, J), same(U, I, J) : arrow(U, V).
#heuristic root(V, I, J) : observed(V), pair(I, J). [1, true]

% Find the observed d-separations. A set of nodes Z is a bit mask.
_nodes(0..2**N - 1) :- N = #count { V : observed(V) }.
_test(X, Y, Z) :-
    observed(X), observed(Y), X < Y, not adjacent(X, Y), _nodes(Z), Z & (2**X + 2**Y) = 0.
source((X, Y, Z), X) :- _test(X, Y, Z).
target((X, Y, Z), Y) :- _test(X, Y, Z).
given((X, Y, Z), V) :- _test(X, Y, Z), observed(V), Z & 2**V > 0.
separates(Z, X, Y) :- separated((X, Y, Z), Y).

% If Z separates X from Y, then outcomes that agree on Z can exchange their values of Y.
agree(Z, I, J) :- separates(Z, _, _), row(I), row(J), same(V, I, J) : observed(V), Z & 2**V > 0.
_mixed(X, Y, Z, I, J) :- separates(Z, X, Y), agree(Z, I, L), same(X, I, L), same(Y, J, L), I != J.
:- separates(Z, X, Y), agree(Z, I, J), I != J, not _mixed(X, Y, Z, I, J).

% A source serves two outcomes if it feeds all their roots.
feeds(F, V) :- member(V, F).
feeds(noise(V), V) :- observed(V), not member(V, _).
serves(F, I, J) :- feeds(F, _), pair(I, J), not root(V, I, J) : observed(V), not feeds(F, V).
serves(F, J, I) :- serves(F, I, J), I < J.

#show same/3.
#show root/3.
