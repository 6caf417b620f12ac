%! summary = "Each model is a set of independent blocks that is not a marginal of another such set."
%! reads = ["inflation"]
%! [inputs]
%! "part(S,V)" = "the part S of a district holds node V"
%! "placed(B,S)" = "block B is the part S, on the copies that block_copy gives"
%! "with_marginals" = "the marginals are wanted too, to write an inequality in fewer terms"

#defined part/2.
#defined placed/2.
#defined with_marginals/0.

block_node(B, V) :- placed(B, S), part(S, V).
_uses(B, F, K) :- reads_copy(B, _, F, K).

1 { chosen(B) : placed(B, _) }.
:- chosen(B), chosen(C), B < C, not independent_blocks(B, C).

% The factor of S is a marginal of that of T if T adds nodes, and no parent of S among them.
_setting(S, U) :- part(S, V), arrow(U, V), not part(S, U).
_part(S) :- part(S, _).
_marginal(S, T) :-
    _part(S), _part(T), S != T, part(T, V) : part(S, V); not part(T, U) : _setting(S, U).
_covers(C, B) :- _marginal(S, T), placed(B, S), placed(C, T), _uses(C, F, K) : _uses(B, F, K).

% A block C could stand for all the chosen blocks that it meets, unless it fails to cover one,
% or two of them share a setting: apart, they can have it at different values.
_taken(F, K) :- chosen(B), _uses(B, F, K).
_covered(C, F, K) :- _covers(C, B), chosen(B), _uses(B, F, K).
_ruled_out(C) :- _uses(C, F, K), _taken(F, K), not _covered(C, F, K).
_ruled_out(C) :-
    placed(C, _), _setting(_, U), 2 { chosen(B) : _covers(C, B), placed(B, S), _setting(S, U) }.
:- placed(C, _), not _ruled_out(C), not with_marginals.

#show.
#show chosen/1.
