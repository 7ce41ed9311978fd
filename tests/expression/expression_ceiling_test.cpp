// What the ceiling of an expression counts, and that its measurement tells operators apart.
#include <gmock/gmock.h>

#include "kernels/expression/language/parser.hpp"
#include "kernels/expression/language/rewrite.hpp"
#include "kernels/expression/portable/ceiling.hpp"
#include "tests/support/devices.hpp"

namespace ladder::expression {
namespace {

using Counts = std::map<OperationKind, std::size_t>;

Counts needs(const std::string& text) {
  return needed_operations(optimise(parse(text), Precision::f32));
}

TEST(NeededOperations, LeaveOutWhatAnotherInstructionDoes) {
  EXPECT_EQ(needs("a*b+c"), (Counts{{{Op::add}, 1}}));
  EXPECT_EQ(needs("c+-(a*b)"), (Counts{{{Op::add}, 1}}));
  EXPECT_EQ(needs("sqrt(abs(-a))"), (Counts{{{Op::sqrt}, 1}}));
  EXPECT_EQ(needs("if(a<b, c, d)"), (Counts{{{Op::choose}, 1}}));
}

TEST(NeededOperations, KeepWhatCannotBeFolded) {
  EXPECT_EQ(needs("a*b"), (Counts{{{Op::mul}, 1}}));
  EXPECT_EQ(needs("a*b-c*d"), (Counts{{{Op::sub}, 1}, {{Op::mul}, 1}}));
  EXPECT_EQ(needs("a*b+exp(a*b)"), (Counts{{{Op::add}, 1}, {{Op::mul}, 1}, {{Op::exp}, 1}}));
  EXPECT_EQ(needs("if(c, a<b, d)"), (Counts{{{Op::lt}, 1}, {{Op::choose}, 1}}));
}

TEST(NeededOperations, TellKnownOperandsFromOthers) {
  EXPECT_EQ(needs("a**1.7"), (Counts{{{Op::pow, {false, true}}, 1}}));
  EXPECT_EQ(needs("a/c+b/c+a/3"),
            (Counts{{{Op::add}, 2}, {{Op::div}, 1}, {{Op::div, {false, true}}, 2}}));
}

// The operand of a probe must not become a constant, nor its result go unused.
TEST(OperationSeconds, ShowThatAPowerIsDearerThanASum) {
  for (Device* device : test::devices()) {
    if (device->info().backend == Backend::cpu) continue;
    EXPECT_GT(operation_seconds({Op::pow}, Precision::f32, *device),
              2 * operation_seconds({Op::add}, Precision::f32, *device))
        << device->info().name;
  }
}

}  // namespace
}  // namespace ladder::expression
