%! summary = "The message test: Bob's setting is Alice's outcome, which nodes may relay."
%! reads = ["quantum/roles"]

relayed(a).
:- bob(N), not has(N, a).
