%! name = "structures"
%! summary = "The canonical projections that fit a pattern. It stands in for the projection library."
%! reads = ["graph", "inseparable"]
%! [inputs]
%! "link(A,B)" = "the pattern joins A and B"
%! "arrowhead(A,B)" = "its edge has an arrowhead at B"
%! "directed(A,B)" = "its edge is A -> B"
%! "noncollider(A,B,C)" = "B joins the non-adjacent A and C, without arrowheads from both"
%! "tier(V,N)" = "V is in tier N, and is no ancestor of any node in an earlier tier"
%! "required(A,B)" = "A is a direct cause of B"
%! "forbidden(A,B)" = "A is not a direct cause of B"

#defined link/2.
#defined arrowhead/2.
#defined directed/2.
#defined noncollider/3.
#defined tier/2.
#defined required/2.
#defined forbidden/2.

joined(A, B; B, A) :- link(A, B).

% A facet is a clique of the pattern, written as a number with bit V for node V.
_clique(2**V, V) :- observed(V).
_clique(F + 2**W, W) :-
    _clique(F, V), joined(V, W), V < W, joined(U, W) : observed(U), F & 2**U != 0.
_face(F) :- _clique(F, V), F != 2**V.

{ arrow(A, B) } :- joined(A, B), not arrowhead(B, A).
{ facet(F) } :- _face(F).
member(V, F) :- facet(F), observed(V), F & 2**V != 0.

% No facet lies inside another.
_covered(F - 2**V) :- member(V, F).
_covered(F - 2**V) :- _covered(F), observed(V), F & 2**V != 0.
:- facet(F), _covered(F).
:- precedes(V, V).

% Edges are the inseparable pairs, and marks are claims about ancestry.
:- joined(A, B), not inseparable(A, B).
:- inseparable(A, B), not joined(A, B).
:- arrowhead(A, B), precedes(B, A).
:- directed(A, B), not precedes(A, B).
:- noncollider(A, B, C), not precedes(B, A), not precedes(B, C).

:- precedes(B, A), tier(A, M), tier(B, N), M < N.
:- required(A, B), not arrow(A, B).
:- forbidden(A, B), arrow(A, B).

#show arrow/2.
#show member/2.

% Structures are listed by their number of arrows and facets, fewest first.
#program sized(k).
{ size(k) }.
:- size(k), #count { A, B : arrow(A, B); F : facet(F) } != k.
{ at_least(k) }.
:- at_least(k), #count { A, B : arrow(A, B); F : facet(F) } < k.
