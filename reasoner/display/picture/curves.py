"""Cubic Bézier curves. A curve is its first point, then three more for each piece."""

from collections.abc import Callable, Sequence

Curve = Sequence[complex]


def arc(start: complex, control: complex, end: complex) -> Curve:
    """Return the parabola that one control point pulls."""
    return start, (start + 2 * control) / 3, (end + 2 * control) / 3, end


def bent(start: complex, end: complex, bend: float) -> Curve:
    """Return an arc whose middle lies to the left by `bend` times its length."""
    return arc(start, (start + end) / 2 + 2j * bend * (end - start), end)


def point_at(curve: Curve, t: float) -> complex:
    """Return a point of the curve. `t` grows by 1 along each piece."""
    piece = min(int(t), len(curve) // 3 - 1)
    a, b, c, d = curve[3 * piece : 3 * piece + 4]
    t -= piece
    s = 1 - t
    return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d)


def samples(curve: Curve, step: float) -> list[complex]:
    """Return points along the curve, about `step` apart unless it is very long."""
    pieces = len(curve) // 3
    count = min(200, int(abs(curve[-1] - curve[0]) / step)) + 4 * pieces
    return [point_at(curve, pieces * i / count) for i in range(count + 1)]


def trimmed(curve: Curve, covered: Callable[[complex], bool]) -> Curve:
    """Return the curve from where it first leaves a region, or all of it if it never does."""
    steps = (i / 16 for i in range(1, 16 * (len(curve) // 3) + 1))
    outside = next((t for t in steps if not covered(point_at(curve, t))), None)
    if outside is None:
        return curve
    inside = outside - 1 / 16
    for _ in range(10):
        middle = (inside + outside) / 2
        inside, outside = (
            (middle, outside) if covered(point_at(curve, middle)) else (inside, middle)
        )
    piece = int(inside)
    b, c, d = curve[3 * piece + 1 : 3 * piece + 4]
    t = outside - piece
    bc, cd = b + t * (c - b), c + t * (d - c)
    return point_at(curve, outside), bc + t * (cd - bc), cd, *curve[3 * piece + 3 :]


def cross(a: complex, b: complex, c: complex, d: complex) -> bool:
    """Return whether the segments ab and cd cross, other than at an end."""

    def apart(p: complex, q: complex, r: complex, s: complex) -> bool:
        along = (q - p).conjugate()
        return ((r - p) * along).imag * ((s - p) * along).imag < -1e-6

    return apart(a, b, c, d) and apart(c, d, a, b)
