%! name = "levelled-table"
%! summary = "outcomes of very unequal probability that no sources can keep apart"
%! proves = "interesting"
%! source = "new in gdag and not peer reviewed; the proof is in docs/levelled-tables.md"
%! reads = ["listed", "known_tables"]
%! certificate = "levelled-table"
%! order = 92
%! max_observed = 25
%! fires_on = ["open-1", "open-2"]
%! silent_on = ["triangle", "open-7"]

% No classical model on a listed graph gives its table, and so none on a graph inside it does.
% The list is only data: the checker proves that of each table before a verdict rests on it.
listed(T, Item) :- known_table(T, Item).

applies :- matched(_).
