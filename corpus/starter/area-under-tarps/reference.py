from itertools import pairwise


def area_under_tarps(tarps: list[list[int]], colours: int) -> int:
    xs = sorted({x for tarp in tarps for x in (tarp[0], tarp[2])})
    ys = sorted({y for tarp in tarps for y in (tarp[1], tarp[3])})
    area = 0
    for left, right in pairwise(xs):
        for bottom, top in pairwise(ys):
            present = {
                colour
                for x1, y1, x2, y2, colour in tarps
                if min(x1, x2) <= left < max(x1, x2) and min(y1, y2) <= bottom < max(y1, y2)
            }
            if len(present) == colours:
                area += (right - left) * (top - bottom)
    return area
