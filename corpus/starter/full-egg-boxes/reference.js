function full_egg_boxes(eggs) {
  return Math.floor(eggs / 6);
}
