%! summary = "Keep only the proposed supports that H produces. It runs beside supports/propose.lp."
%! reads = ["supports/counterexample"]
%! [inputs]
%! "other_arrow(U,V)" = "an arrow of H, whose sources make the worlds"

% A node whose sources do not tell two outcomes apart can differ in them only if a parent does.
:- confuses(V, I, J), not same(V, I, J), same(U, I, J) : other_arrow(U, V).
