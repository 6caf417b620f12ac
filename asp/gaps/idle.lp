%! name = "idle"
%! summary = "a Bell test in which Alice sometimes idles, which shows that y ignores her outcome"
%! proves = "gap"
%! source = "after Khanna, Pusey and Colbeck (2025); the conditions are proved in docs/gap-proofs.md"
%! reads = ["quantum/bell_test", "quantum/moves"]
%! order = 4
%! max_observed = 60
%! fires_on = ["hlp-16"]
%! silent_on = ["instrumental", "evans"]
%! score = "17/5"
%! bound = "3"
%! laws.x = [[0, "1/3"], [1, "1/3"], ["-", "1/3"]]
%! laws.y = [[0, "1/2"], [1, "1/2"]]

% X moves neither y nor b.
:- moves(S, x), moves(S, (y; b)).

% Y' is the sources that move y even when a is known. None of them moves a.
needs(y, cl(a, but(B))) :- block(S, B), moves(S, a).
