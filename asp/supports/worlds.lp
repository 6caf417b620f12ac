%! name = "possible worlds"
%! summary = "Classical models that give no outcome outside a support."
%! source = "Fraser (2020), A combinatorial solution to causal compatibility"
%! [inputs]
%! "option(O,V,P)" = "O is a value that node V shows in the support while its parents show P"
%! "follows(X,O,Y)" = "prefix X of an outcome goes on with option O to prefix Y; 0 is empty"
%! "cell(V,C)" = "C is a setting of the sources that feed V"
%! "sees(B,W,V,C)" = "world W of batch B, a setting of all the sources, gives V the setting C"
%! "dropped(W)" = "world W does not come about after all"
%! [derives]
%! "responds(O,C)" = "under setting C, private noise can make O's node take option O"
%! "reaches(B,W,Y)" = "world W can give an outcome that starts with Y"
%! "occurs(B,Y)" = "some world of batch B can give the whole outcome Y"

% Callers assume occurs/2 to look for a model, and reaches/3 to rule one out. If t outcomes
% occur, keep only the values that the sources take in one world for each. After renaming,
% each source has t values, the i-th outcome occurs where all equal i, and nothing new does.

#defined option/3.
#defined follows/3.
#defined cell/2.
#defined dropped/1.

% Choose the response tables. A node always shows something.
1 { responds(O, C) : option(O, V, P) } :- option(_, V, P), cell(V, C).

% An outcome leaves the support at the first node whose option does not continue its prefix.
_faces(X, V, P) :- follows(X, O, _), option(O, V, P).
_leaves(X, V, O) :- _faces(X, V, P), option(O, V, P), not follows(X, O, _).
_stays(X, V, O, Y) :- follows(X, O, Y), option(O, V, _).
_whole(Y) :- follows(_, _, Y), not follows(Y, _, _).

#show responds/2.

#program batch(b).

reaches(b, W, 0) :- sees(b, W, V, C), not dropped(W).
reaches(b, W, Y) :- reaches(b, W, X), _stays(X, V, O, Y), sees(b, W, V, C), responds(O, C).

% The sources are independent, so every world comes about, and none may leave the support.
:- reaches(b, W, X), _leaves(X, V, O), sees(b, W, V, C), responds(O, C).

occurs(b, Y) :- reaches(b, W, Y), _whole(Y).
