// A work-item computes four neighbours, with one wide access to each array. The last one repeats
// the final element instead, so that the formula needs no second copy for the tail.

#define LOAD(k) v[k] = ((__global const real4*)array##k)[item];
#define LOAD_TAIL(k) \
  v[k] = make_real4(array##k[i], array##k[middle], array##k[last], array##k[last]);
#define LANE_X(k) v[k].x,
#define LANE_Y(k) v[k].y,
#define LANE_Z(k) v[k].z,
#define LANE_W(k) v[k].w,
#define COUNT(k) +1

__kernel void vectors(ulong count, __global real* result EACH_ARRAY(PARAMETER)) {
  const ulong item = get_global_id(0);
  const ulong i = 4 * item;
  if (i >= count) return;
  const bool is_whole = i + 4 <= count;
  const ulong last = count - 1;
  const ulong middle = i < last ? i + 1 : last;

  real4 v[1 EACH_ARRAY(COUNT)];
  if (is_whole) {
    EACH_ARRAY(LOAD)
  } else {
    EACH_ARRAY(LOAD_TAIL)
  }

  const real x[] = {EACH_ARRAY(LANE_X) 0}, y[] = {EACH_ARRAY(LANE_Y) 0};
  const real z[] = {EACH_ARRAY(LANE_Z) 0}, w[] = {EACH_ARRAY(LANE_W) 0};
  const real4 value = make_real4(formula(x), formula(y), formula(z), formula(w));

  if (is_whole) {
    ((__global real4*)result)[item] = value;
  } else {
    result[i] = value.x;
    result[middle] = value.y;
    result[last] = value.z;
  }
}
