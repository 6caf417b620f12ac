%! name = "support"
%! summary = "a distribution in I whose outcomes no classical model has"
%! proves = "interesting"
%! source = "Fraser (2020); Khanna, Ansanelli, Pusey and Wolfe (2023)"
%! reads = ["supports/propose"]
%! certificate = "support"
%! search = true
%! proposes = true
%! order = 90
%! max_observed = 6
%! fires_on = ["instrumental", "triangle", "square"]
%! silent_on = ["sprinkler", "open-10"]

% This criterion is a dialogue between rule files, which no single program can state.
% supports/propose.lp proposes a support. supports/counterexample.lp looks for a classical
% model of it, and each model rules out many later proposals. supports/worlds.lp has the last
% word on a support that survives, which counts only with an exact distribution in I.
