%! name = "separation"
%! summary = "d-separation and e-separation, for any number of queries. Any term Q names one."
%! source = "Pienaar (2017), Definitions 2 and 7"
%! reads = ["graph"]
%! [accepts]
%! "source(Q,X)" = "query Q asks which nodes are separated from X and its other sources"
%! "given(Q,Z)" = "query Q conditions on Z"
%! "deleted(Q,W)" = "query Q deletes W from the graph"
%! "cut_edge(Q,U,V)" = "query Q deletes the edge U -> V, and keeps its ends"
%! "target(Q,Y)" = "query Q asks only about Y and its other targets, which is faster"
%! [derives]
%! "connected(Q,Y)" = "an open path leads from a source of Q to Y, and Y is not given"
%! "separated(Q,Y)" = "no open path does, and Y is not a source, given or deleted"
%! "walks_up(Q,V)" = "an open walk from a source of Q may leave V against an edge"
%! "walks_into(Q,V)" = "one arrives at V along an edge; with targets, only where that can matter to them"

#defined source/2.
#defined given/2.
#defined deleted/2.
#defined cut_edge/3.
#defined target/2.

_query(Q) :- source(Q, _).
_held(Q, V) :- given(Q, V).
_held(Q, V) :- _query(Q), selected(V).

% An open path to a target lies among the ancestors of its ends and of the given nodes.
% Those of the sources need no marking: the walk below finds them on its way up.
_aimed(Q) :- target(Q, _).
_needed(Q, V) :- target(Q, V).
_needed(Q, V) :- _aimed(Q), _held(Q, V).
_needed(Q, U) :- _needed(Q, V), edge(U, V).
_wide(Q) :- _query(Q), not _aimed(Q).
_inside(Q, V) :- _needed(Q, V).
_inside(Q, V) :- _wide(Q), node(V).

% An open walk may leave a node against an edge (up) or along one (down). It passes through
% a node that is not given, except as a collider, and turns back at a node that is given.
walks_up(Q, X) :- source(Q, X), not deleted(Q, X).
walks_up(Q, U) :-
    walks_up(Q, V), edge(U, V), not cut_edge(Q, U, V), not _held(Q, U), not deleted(Q, U).
walks_up(Q, V) :- walks_into(Q, V), _held(Q, V).
_down(Q, V) :- walks_up(Q, V), not _held(Q, V).
_down(Q, V) :- walks_into(Q, V), not _held(Q, V).

% As one rule, these two would make the grounder pair each step with every node inside.
_below(Q, V) :- _down(Q, U), edge(U, V), not cut_edge(Q, U, V), not deleted(Q, V).
walks_into(Q, V) :- _below(Q, V), _inside(Q, V).

_asked(Q, Y) :- target(Q, Y), _query(Q).
_asked(Q, Y) :- _wide(Q), node(Y).
connected(Q, Y) :- _asked(Q, Y), _down(Q, Y).
separated(Q, Y) :- _asked(Q, Y), not _down(Q, Y), not _held(Q, Y), not deleted(Q, Y).
