%! summary = "Guess a GDAG on the nodes 0..n-1, with its edges pointing upwards."
%! reads = ["graph"]

1 { observed(V); latent(V) } 1 :- V = 0..n-1.
{ edge(U, V) } :- U = 0..n-1, V = U+1..n-1.
