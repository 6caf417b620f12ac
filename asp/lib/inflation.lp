%! name = "inflation"
%! summary = "Blocks: sets of nodes that are placed on copies of the hidden causes. Any term B names one."
%! source = "Wolfe, Spekkens and Fritz (2019)"
%! reads = ["projection"]
%! [accepts]
%! "block_node(B,V)" = "block B holds a copy of the observed node V"
%! "block_copy(B,F,K)" = "block B takes copy K of facet F, if it needs that facet"
%! [derives]
%! "reads_copy(B,V,F,K)" = "the copy of V in block B reads copy K of facet F"
%! "independent_blocks(B,C)" = "blocks B and C read no copy in common, so their probabilities multiply"

#defined block_node/2.
#defined block_copy/3.

% A node is a function of its parents and its facets, one of which holds its private noise.
reads_copy(B, V, F, K) :- block_node(B, V), member(V, F), block_copy(B, F, K).

_block(B) :- reads_copy(B, _, _, _).
_draws(B, F, K) :- reads_copy(B, _, F, K).
_share(B, C) :- _draws(B, F, K), _draws(C, F, K).
independent_blocks(B, C) :- _block(B), _block(C), not _share(B, C).
