"""The types of the arrays in this package. An exact one holds FLINT's fractions."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]
Exact = NDArray[Any]
