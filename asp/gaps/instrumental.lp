%! name = "instrumental"
%! summary = "a message test in which x reaches Bob only through Alice's outcome"
%! proves = "gap"
%! source = "Bonet (2001); Van Himbeeck et al. (2019); Chaves et al. (2018)"
%! reads = ["quantum/message_test", "quantum/moves"]
%! order = 2
%! max_observed = 60
%! fires_on = ["instrumental"]
%! silent_on = ["bell", "triangle", "evans"]
%! score = "1/5"
%! bound = "0"
%! laws.x = [[0, "1/3"], [1, "1/3"], [2, "1/3"]]

% The sources outside X fix Bob's answer to each message, and are independent of x.
within(S, not_x) :- random(S), not moves(S, x).
needs(b, cl(a, not_x)).
