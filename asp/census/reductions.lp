%! summary = "The reductions that make a failure of the HLP condition reducible."
%! source = "Henson, Lal and Pusey (2014)"
%! reads = ["census/gdags"]
% There is no model if the graph is reducible outright. Otherwise each model is one way to cut
% edges, and the graph is reducible if what some cut leaves still fails the condition.

% It is disconnected.
linked(0).
linked(V) :- linked(U), edge(U, V).
linked(U) :- linked(V), edge(U, V).
:- node(V), not linked(V).

% A latent node has no child, or one child.
:- latent(L), { edge(L, V) } 1.

% A latent node's only parent is latent.
:- latent(L), edge(P, L), latent(P), { edge(U, L) } 1.

% One latent node's parents and children are among another's, that other aside.
exceeds(L, M) :- latent(L), latent(M), edge(P, L), P != M, not edge(P, M).
exceeds(L, M) :- latent(L), latent(M), edge(L, C), C != M, not edge(M, C).
:- latent(L), latent(M), L != M, not exceeds(L, M).

% A parentless latent node has two children, one of them observed with no other parent.
:- latent(L), not edge(_, L), 2 { edge(L, V) } 2, edge(L, C), observed(C), { edge(U, C) } 1.

% Cut all edges of one observed node, or some into one that has only observed parents.
confounded(V) :- edge(L, V), latent(L).
{ isolated(V) : observed(V); thinned(V) : observed(V), not confounded(V) } 1.
cut(U, V) :- edge(U, V), isolated(U).
cut(U, V) :- edge(U, V), isolated(V).
1 { cut(U, V) : edge(U, V) } :- thinned(V).

#show cut/2.
