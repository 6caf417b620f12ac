%! summary = "The canonical projection."
%! reads = ["projection"]

#show arrow/2.
#show member/2.
