%! name = "independence"
%! summary = "Every observed d-separation of two nodes. Each node doubles the work."
%! reads = ["subsets", "separation"]
%! [derives]
%! "independent(X,Y,S)" = "the subset S d-separates observed X and Y, which lie outside it; holds both ways round"

source(_all(X, S), X) :- observed(X), subset(S), not element(X, S).
given(_all(X, S), Z) :- source(_all(X, S), X), element(Z, S).

independent(X, Y, S) :- separated(_all(X, S), Y), observed(Y).
