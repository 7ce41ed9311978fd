// PoCL 3.1's vector sine and cosine are wrong in a small lane that lies beside a huge one. So a
// vector that has both is computed twice, with only one kind in each.

#define APART(function)                                             \
  INLINE number function##_apart(number x) {                        \
    const number limit = 8;                                         \
    if (all(fabs(x) < limit)) return function(x);                   \
    return fabs(x) < limit ? function(fabs(x) < limit ? x : zero)   \
                           : function(fabs(x) < limit ? limit : x); \
  }

APART(sin)
APART(cos)

#undef sin
#undef cos
#define sin sin_apart
#define cos cos_apart
