%! summary = "Keep one graph of each isomorphism class: the one whose bits are greatest."
% Under permutation P of the unnamed nodes, the K-th bit that moves is A, and its image is B.
% Every permutation is listed, since transpositions alone leave duplicates.

#defined _moves/4.

_level(P, 0) :- _moves(P, 0, _, _).
:- _level(P, K), _moves(P, K, A, B), not _bit(A), _bit(B).
_level(P, K + 1) :- _level(P, K), _moves(P, K, A, _), not _bit(A).
_level(P, K + 1) :- _level(P, K), _moves(P, K, _, B), _bit(B).
