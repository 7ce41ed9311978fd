// A library that multiplies while the dynamic linker is still starting the program.
#include <cstdio>
#include <vector>

extern "C" void cblas_sgemm(int, int, int, int, int, int, float, const float*, int, const float*,
                            int, float, float*, int);

namespace {

[[gnu::constructor]] void multiply() {
  constexpr int side = 128;
  const std::vector<float> a(1 << 14, 1);
  std::vector<float> c(a.size());
  cblas_sgemm(101, 111, 111, side, side, side, 1, a.data(), side, a.data(), side, 0, c.data(),
              side);
  std::printf("%g\n", c.back());
}

}  // namespace
