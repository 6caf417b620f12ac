%! name = "rare"
%! summary = "a Bell test in which both sides mostly idle"
%! proves = "gap"
%! source = "new in gdag and not peer reviewed; the proof is in docs/gap-proofs.md"
%! reads = ["quantum/bell_test", "quantum/groups"]
%! order = 6
%! max_observed = 60
%! fires_on = ["A -> D; B -> C; A <-> {B C}; latent U; U -> {B C D}"]
%! silent_on = ["instrumental", "hard-7"]
%! score = "17/5"
%! bound = "3"
%! laws.x = [[0, "1/8"], [1, "1/8"], ["-", "3/4"]]
%! laws.y = [[0, "1/8"], [1, "1/8"], ["-", "3/4"]]

group(1, alpha; 2, beta; 3, gamma).

% Alice's side reads alpha and beta, and Bob's side alpha and gamma.
needs((x; a), cl(alpha, beta)).
needs((y; b), cl(alpha, gamma)).

% Alpha reaches each setting only through the other side, which is constant while it idles.
needs(x, cl(beta, gamma, y, b)).
needs(y, cl(beta, gamma, x, a)).
