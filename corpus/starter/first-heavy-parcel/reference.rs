fn first_heavy_parcel(weights: Vec<i64>, limit: i64) -> Option<i64> {
    weights.into_iter().find(|&weight| weight > limit)
}
