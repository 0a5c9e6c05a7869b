int geo_distance(int from, int to);

int nav_route(int to) {
  return geo_distance(0, to);
}
