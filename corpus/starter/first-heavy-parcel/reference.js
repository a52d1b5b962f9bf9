function first_heavy_parcel(weights, limit) {
  return weights.find((weight) => weight > limit) ?? null;
}
