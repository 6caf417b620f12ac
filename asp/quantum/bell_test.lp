%! summary = "The Bell test: Bob's setting is a second token, y."
%! reads = ["quantum/roles"]

token(y).
:- bob(N), not has(N, y).
