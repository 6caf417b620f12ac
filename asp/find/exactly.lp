%! summary = "The graph has the stated independences, their consequences, and no others."
%! reads = ["separation", "skeleton"]
% Nodes go by their numbers here, and a set S has bit I for node I. _stated(I, J, S) says that
% S separates nodes I and J.

#defined _stated/3.

_index(I) :- observed(V), _number(V, I).
_given(I, S) :- _index(I), S = 0..2**N - 1, N = #count { J : _index(J) }, S & 2**I = 0.
_triple(I, J, S) :- _given(I, S), _given(J, S), I != J.

% d-separation is a compositional graphoid, so a user need not state what these rules add.
_implied(I, J, S) :- _stated(I, J, S).
_implied(J, I, S) :- _implied(I, J, S).
_both(I, J, K, S) :- _triple(I, J, S), _implied(I, J, S), _implied(I, K, S + 2**J).
_both(I, J, K, S) :- _implied(I, J, S), _implied(I, K, S), J != K.
_both(I, J, K, S) :-
    _triple(I, J, S), _triple(I, K, S), _implied(I, J, S + 2**K), _implied(I, K, S + 2**J).
_both(I, K, J, S) :- _both(I, J, K, S).
_implied(I, J, (S; S + 2**K)) :- _both(I, J, K, S).

% Each pair is tested from its first node.
_test(I, J, S) :- _triple(I, J, S), I < J.
source(_exact(I, S), X) :- _test(I, _, S), _number(X, I).
given(_exact(I, S), Z) :- _test(I, _, S), _index(K), S & 2**K != 0, _number(Z, K).
:- _test(I, J, S), _number(Y, J), _implied(I, J, S), connected(_exact(I, S), Y).
:- _test(I, J, S), _number(Y, J), not _implied(I, J, S), not connected(_exact(I, S), Y).

% This follows, and spares the solver most of its work.
:- _implied(I, J, _), _number(X, I), _number(Y, J), adjacent(X, Y).
