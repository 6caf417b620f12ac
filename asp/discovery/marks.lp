%! name = "marks"
%! summary = "One round of orientation: which of the marks that rules want may be added."
%! [inputs]
%! "link(A,B)" = "no set was found that separates A and B"
%! "arrowhead(A,B)" = "the edge has an arrowhead at B: B is not an ancestor of A"
%! "directed(A,B)" = "the edge is A -> B: A is an ancestor of B"
%! "disputed(A,B)" = "rules disagreed about the end at B, which stays a circle"
%! "inside(A,B,C)" = "A and C are not adjacent, and the sets that separate them hold B"
%! "outside(A,B,C)" = "A and C are not adjacent, and those sets omit B"
%! [accepts]
%! "wants(M,A,B,Why)" = "a rule wants M(A,B), for M arrowhead or directed; Why names it"
%! [derives]
%! "circle(A,B)" = "the end at B is still open"
%! "possible(A,B)" = "the edge may yet be A -> B"
%! "granted(M,A,B,Why)" = "the mark is added"
%! "refused(M,A,B,Why)" = "the mark would contradict another, or close a cycle"

#defined link/2.
#defined arrowhead/2.
#defined directed/2.
#defined disputed/2.
#defined inside/3.
#defined outside/3.
#defined wants/4.

% Triples come one way round, and only while their middle lacks a mark.
inside(C, B, A) :- inside(A, B, C).
outside(C, B, A) :- outside(A, B, C).
joined(A, B) :- link(A, B).
joined(B, A) :- link(A, B).
circle(A, B) :- joined(A, B), not arrowhead(A, B), not directed(B, A), not disputed(A, B).
possible(A, B) :- joined(A, B), not arrowhead(B, A).

% Tests on finite data can contradict each other. All the marks of a round are judged
% together, and both sides of a clash lose, so that no order among the nodes matters.
_head(A, B) :- arrowhead(A, B).
_head(A, B) :- wants(_, A, B, _).
_tail(A, B) :- directed(A, B).
_tail(A, B) :- wants(directed, A, B, _).
_clash(M, A, B) :- wants(M, A, B, _), _tail(B, A), not arrowhead(A, B).
_clash(M, A, B) :- wants(M, A, B, _), disputed(A, B).
_clash(directed, A, B) :- wants(directed, A, B, _), _head(B, A).

% An arrowhead denies ancestry, so no directed path may lead from it to the other end of
% its edge. That excludes directed cycles too.
_step(A, B) :- _tail(A, B), not _clash(directed, A, B).
_path(A, B) :- _step(A, B).
_path(A, C) :- _path(A, B), _step(B, C).
_denied(U, V) :- _path(U, V), _head(V, U), not _clash(arrowhead, V, U), not _clash(directed, V, U).
_denied(U, V) :- _path(U, V), arrowhead(V, U).
_between(U, V, U; U, V, V) :- _denied(U, V).
_between(U, V, W) :- _denied(U, V), _path(U, W), _path(W, V).
_cyclic(directed, A, B) :- _between(U, V, A), _step(A, B), _between(U, V, B).
_cyclic(M, V, U) :- wants(M, V, U, _), _path(U, V).

refused(M, A, B, Why) :- wants(M, A, B, Why), _clash(M, A, B).
refused(M, A, B, Why) :- wants(M, A, B, Why), _cyclic(M, A, B).
granted(M, A, B, Why) :- wants(M, A, B, Why), not refused(M, A, B, Why).

#show granted/4.
#show refused/4.
