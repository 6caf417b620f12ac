%! name = "evans"
%! summary = "a message test among other runs, in which x and b have no source in common"
%! proves = "gap"
%! source = "new in gdag and not peer reviewed; the proof is in docs/gap-proofs.md"
%! reads = ["quantum/message_test", "quantum/groups"]
%! order = 5
%! max_observed = 60
%! fires_on = ["evans"]
%! silent_on = ["bell", "triangle", "hard-7"]
%! score = "1/25"
%! bound = "0"
%! laws.x = [[0, "1/5"], [1, "2/5"], [2, "1/5"], [3, "1/5"]]
%! flag = [["test", "1/5"], ["U", "2/5"], ["V", "2/5"]]

% Given the message, one group of sources decides x and the other b.
group(1, gamma; 2, alpha).
needs(x, cl(gamma, a)).
needs(b, cl(alpha, a)).
