int geo_distance(int from, int to) {
  return to - from;
}
