%! summary = "Report each model's facets as one number, with bit F-3 for face F. Needs n <= 5."
%! reads = ["census/mdags"]
% A model's cost is the quickest thing to read from it. Nothing is minimised.

#minimize { 2**(F-3), F : chosen(F); 0 }.
#project chosen/1.
