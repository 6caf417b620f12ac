"""Decide whether a causal structure with hidden variables is interesting.

>>> import gdag
>>> gdag.classify(gdag.parse("Z -> X -> Y; X <-> Y")).verdict
'interesting'

`__init__.pyi` lists the public names. Each is imported on first use, so that a
command pays only for the libraries it needs.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
