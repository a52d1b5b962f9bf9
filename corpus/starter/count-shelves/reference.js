function count_shelves(widths, shelf_width) {
  let shelves = 0;
  let room = 0;
  for (const width of widths.filter((w) => w <= shelf_width)) {
    if (width > room) {
      shelves++;
      room = shelf_width;
    }
    room -= width + 1;
  }
  return shelves;
}
