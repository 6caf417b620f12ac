%! summary = "A switch distribution that G cannot produce, with its model in H."
%! source = "new in gdag and not peer reviewed; the proof is in docs/compare.md"
%! reads = ["criteria/switch"]
%! [inputs]
%! "other_arrow(U,V)" = "an arrow of H"
%! "other_feeds(S,V)" = "source S of H feeds V"

% The criterion's constraints put the distribution outside what G produces. Its conclusion,
% that the distribution obeys the independences of G, is not needed here.

% One source of H holds the mode, and one holds the value that is shown in each mode.
1 { holds(S, T) : other_feeds(S, _) } 1 :- node_set(T).

% A node that cannot copy from a parent must read that source.
copies(V, T) :- other_arrow(U, V), in_set(U, T).
:- holds(S, T), in_set(V, T), not copies(V, T), not other_feeds(S, V).

% If the value's source changes with the mode, a plain node must know the mode or copy the value.
changes :- holds(S, shows(M)), not holds(S, shows(0)).
:- changes, plain(V), not copies(V, live), holds(S, switched), not other_feeds(S, V).

evidence(mode_source, V) :- holds(S, switched), other_feeds(S, V).
evidence(value_source(M), V) :- holds(S, shows(M)), other_feeds(S, V).
