%! summary = "The skeleton, each pair once."
%! reads = ["skeleton"]

#show joined(X, Y) : adjacent(X, Y), X < Y.
