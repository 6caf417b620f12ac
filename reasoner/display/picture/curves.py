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


def trimmed(curve: Curve, covered: Callable[[complex], bool], reach: float) -> Curve:
    """Return the curve from where it leaves a region that lies within `reach` of its start.

    Something is always left, even of a loop or of an edge between nodes that overlap.
    """
    end = len(curve) // 3 * (0.5 if abs(curve[-1] - curve[0]) < 1 else 0.9)
    step = min(1 / 16, max(1e-3, max(4, reach / 30) / (abs(curve[3] - curve[0]) + 1)))
    inside = t = 0.0
    while (t := t + step) < end - step:
        point = point_at(curve, t)
        if abs(point - curve[0]) > reach:
            break
        if covered(point):
            inside = t
    outside = inside + step
    for _ in range(10):
        middle = (inside + outside) / 2
        inside, outside = (
            (middle, outside) if covered(point_at(curve, middle)) else (inside, middle)
        )
    piece = int(outside)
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
