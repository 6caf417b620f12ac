%! summary = "Two nodes that G separates and H does not, perhaps after the same nodes are deleted."
%! source = "Evans (2012), Theorem 4.2"
%! reads = ["skeleton", "separation"]
%! [inputs]
%! "twin(V,W)" = "V and W are namesakes in the two graphs, which stand side by side"
%! "in_h(V)" = "V is a node of H"

#defined twin/2.
#defined in_h/1.

in_g(V) :- observed(V), not in_h(V).
1 { source(g, X) : in_g(X) } 1.
1 { partner(Y) : in_g(Y) } 1.
:- source(g, X), partner(Y), Y <= X.
:- source(g, X), partner(Y), adjacent(X, Y).

end(X) :- source(g, X).
end(Y) :- partner(Y).
{ given(g, V); deleted(g, V) } 1 :- in_g(V), not end(V).

source(h, A) :- source(g, X), twin(X, A).
given(h, C) :- given(g, Z), twin(Z, C).
deleted(h, D) :- deleted(g, W), twin(W, D).

% The witness keeps the deleted nodes constant, so it need not avoid their descendants.
:- partner(Y), not separated(g, Y).
:- partner(Y), twin(Y, B), not connected(h, B).

#show end/1.
#show held(Z) : given(g, Z).
#show gone(W) : deleted(g, W).
