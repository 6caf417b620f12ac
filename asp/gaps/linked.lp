%! name = "linked"
%! summary = "a Bell test whose settings may share sources"
%! proves = "gap"
%! source = "Clauser, Horne, Shimony and Holt (1969); the conditions are proved in docs/gap-proofs.md"
%! reads = ["quantum/bell_test", "quantum/moves"]
%! order = 3
%! max_observed = 60
%! fires_on = ["bell", "X -> A <-> B <- Y; X <-> Y"]
%! silent_on = ["instrumental", "hlp-16"]
%! score = "17/5"
%! bound = "3"
%! laws.x = [[0, "1/2"], [1, "1/2"]]
%! laws.y = [[0, "1/2"], [1, "1/2"]]

% Lambda, the sources that move neither setting, is the hidden variable.
within(S, of_x) :- moves(S, x).
within(S, not_x) :- random(S), not moves(S, x).
within(S, lambda) :- within(S, not_x), not moves(S, y).

needs(b, cl(lambda, y)).

% Alice reads nothing else but x, or else she reads X, which is independent of y given x.
{ reads_sources }.
needs(a, cl(lambda, x)) :- not reads_sources.
needs(a, cl(lambda, of_x)) :- reads_sources.
needs(y, cl(x, not_x)) :- reads_sources.
