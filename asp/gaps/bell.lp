%! name = "bell"
%! summary = "a Bell test whose settings come from sources that the other side cannot feel"
%! proves = "gap"
%! source = "Clauser, Horne, Shimony and Holt (1969); Fritz (2012)"
%! reads = ["quantum/bell_test", "quantum/moves"]
%! order = 1
%! max_observed = 60
%! fires_on = ["bell", "triangle", "bilocal", "hlp-15"]
%! silent_on = ["instrumental", "hlp-16", "one-sided-bell"]
%! score = "17/5"
%! bound = "3"
%! laws.x = [[0, "1/2"], [1, "1/2"]]
%! laws.y = [[0, "1/2"], [1, "1/2"]]

% The sources X of x move neither y nor b, and the sources Y of y do not move a. So the
% remaining sources are a local hidden variable.
:- moves(S, x), moves(S, (y; b)).
:- moves(S, y), moves(S, a).
