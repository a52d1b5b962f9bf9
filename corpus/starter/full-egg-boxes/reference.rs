fn full_egg_boxes(eggs: i64) -> i64 {
    eggs / 6
}
