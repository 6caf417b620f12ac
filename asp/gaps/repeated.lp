%! name = "repeated"
%! summary = "41 Bell tests that share Alice's setting"
%! proves = "gap"
%! source = "new in gdag and not peer reviewed; the proof is in docs/gap-proofs.md"
%! reads = ["quantum/bell_test", "quantum/groups"]
%! order = 8
%! max_observed = 60
%! fires_on = ["hard-1", "hard-2", "hard-3", "hard-4", "hard-5", "hard-6", "hard-7"]
%! silent_on = ["instrumental", "one-sided-bell"]
%! score = "17/5"
%! bound = "3"
%! copies = 41
%! laws.x = [[0, "1/3"], [1, "1/3"], ["-", "1/3"]]
%! laws.y = [[0, "1/2"], [1, "1/2"]]

group(1, alpha; 2, beta; 3, gamma).

% Beta and gamma reach x only through y and b, which are independent of it.
needs((y; b), cl(beta, gamma)).
needs(x, cl(alpha, y, b)).

% Alice does not read gamma, and while she idles y does not read beta.
needs(a, cl(alpha, beta, x)).
needs(y, cl(alpha, gamma, x, a)).
