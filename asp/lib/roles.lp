%! name = "roles"
%! summary = "The marks that a graph's file gives its nodes. Rules may add their own."
%! reads = ["graph"]
%! [accepts]
%! "exposure(V)" = "V is an exposure"
%! "outcome(V)" = "V is an outcome"
%! "adjusted(V)" = "V is adjusted for"

#defined exposure/1.
#defined outcome/1.
#defined adjusted/1.
