#include "kernels/gemm/sweep.hpp"

#include <array>

#include "common/arithmetic.hpp"
#include "kernels/dice.hpp"

namespace ladder::gemm {
namespace {

std::size_t any_size(Dice& dice) { return dice.log_uniform(32, 8192); }

// What the libraries are tuned for.
std::size_t round_size(Dice& dice) { return round_up(any_size(dice), 32); }

std::size_t prime_size(Dice& dice) {
  std::size_t size = any_size(dice);
  for (std::size_t divisor = 2; divisor * divisor <= size; ++divisor) {
    if (size % divisor != 0) continue;
    --size;
    divisor = 1;
  }
  return size;
}

std::size_t beside_a_power_of_two(Dice& dice) {
  const std::size_t power = std::size_t{1} << dice.uniform(5, 13);
  return dice.one_in(2) ? power - 1 : power + 1;
}

std::size_t any_or_round_size(Dice& dice) {
  return dice.one_in(2) ? any_size(dice) : round_size(dice);
}

template <auto size>
Parameters three(Dice& dice) {
  return {size(dice), size(dice), size(dice)};
}

Parameters thin(Dice& dice) {
  Parameters gemm = three<any_or_round_size>(dice);
  std::size_t& side = dice.one_in(2) ? gemm.m : gemm.n;
  side = dice.log_uniform(1, 16);
  return gemm;
}

Parameters shallow(Dice& dice) { return {any_or_round_size(dice), any_or_round_size(dice), 8}; }

Parameters deep(Dice& dice) {
  return {dice.log_uniform(1, 256), dice.log_uniform(1, 256), 500'000};
}

}  // namespace

std::vector<Parameters> random_parameters(std::uint32_t seed) {
  using Kind = Parameters (*)(Dice&);
  constexpr std::array<std::pair<Kind, int>, 7> counts{{{three<any_size>, 24},
                                                        {three<round_size>, 24},
                                                        {three<prime_size>, 12},
                                                        {three<beside_a_power_of_two>, 12},
                                                        {thin, 12},
                                                        {shallow, 6},
                                                        {deep, 6}}};
  Dice dice(seed);
  std::vector<Parameters> all;
  for (const auto& [draw, count] : counts) {
    for (int i = 0; i < count; ++i) {
      Parameters& gemm = all.emplace_back(draw(dice));
      gemm.trans_a = dice.one_in(2);
      gemm.trans_b = dice.one_in(2);
      gemm.bias = dice.one_in(4);
      gemm.beta = dice.one_in(4) ? 1 : 0;
    }
  }
  return all;
}

}  // namespace ladder::gemm
