def first_heavy_parcel(weights: list[int], limit: int) -> int | None:
    return next((weight for weight in weights if weight > limit), None)
