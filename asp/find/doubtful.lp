%! summary = "Skip the graphs that are plainly uninteresting, where the search wants none of them."
%! reads = ["inseparable"]

% If an arrow joins every inseparable pair, the arrows alone meet the HLP condition.
_unexplained :- inseparable(X, Y), not arrow(X, Y), not arrow(Y, X).
:- not _unexplained.
