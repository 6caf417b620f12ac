%! name = "hidden"
%! summary = "a message test that runs rarely, on a channel that otherwise carries x"
%! proves = "gap"
%! source = "new in gdag and not peer reviewed; the proof is in docs/gap-proofs.md"
%! reads = ["quantum/groups"]
%! order = 7
%! max_observed = 60
%! fires_on = ["A -> B -> C -> D; A <-> {B C D}; latent U; U -> {B C D}"]
%! silent_on = ["bell", "hard-7"]
%! score = "1/500"
%! bound = "0"
%! laws.x = [[0, "1/4"], [1, "1/4"], [2, "1/4"], [3, "1/4"]]
%! flag = [["test", "1/100"], ["-", "99/100"]]

% The mixer shows c, which is x while Alice idles and otherwise encodes a. Bob reads c.
relayed(a; c).
1 { mixer(N) : observed(N), not alice(N), not bob(N) } 1.
:- mixer(N), not has(N, (x; a)).
shows(N, c) :- mixer(N).
:- bob(N), not has(N, c).

group(1, alpha; 2, beta; 3, gamma; 4, delta).
needs(x, cl(alpha, beta, gamma)).
needs(a, cl(alpha, delta, x)).
needs(c, cl(beta, delta, a, b)).
needs(b, cl(gamma, delta, c)).

#show mixer/1.
