%! summary = "Which of a batch of queries fail to separate."
%! reads = ["separation"]

#show open(Q) : connected(Q, _).
