// The parser, its refusals and limits, and the rewritings. No device is involved.
#include <gmock/gmock.h>

#include <random>

#include "common/errors.hpp"
#include "kernels/expression/explain.hpp"
#include "kernels/expression/formulas.hpp"
#include "kernels/expression/language/parser.hpp"
#include "kernels/expression/language/rewrite.hpp"
#include "kernels/expression/portable/generator.hpp"
#include "tests/expression/random_tree.hpp"

namespace ladder::expression {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string refusal(const std::string& text) {
  try {
    parse(text);
  } catch (const BadRequest& error) {
    return error.what();
  }
  return "accepted";
}

std::string repeated(const std::string& piece, std::size_t times) {
  std::string text;
  for (std::size_t i = 0; i < times; ++i) text += piece;
  return text;
}

TEST(Parser, GroupsAsPythonDoes) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"a-b+c", "a b - c +"},
      {"a+b*c%d", "a b c * d % +"},
      {"-a**2", "a 2 ** neg"},
      {"a**-b**c", "a b c ** neg **"},
      {"a**-b*c", "a b neg ** c *"},
      {"a^b^c", "a b c ** **"},
      {"-a*+b", "a neg b *"},
      {"not a<b and c or d", "a b < not c and d or"},
      {"not (a)+b", "a b + not"},
      {"a<b+1<=c!=d", "a b 1 + < b 1 + c <= and c d != and"},
      {"(a<b)<c", "a b < c <"},
      {"where(a,b,c)+if(a,b,c)", "a b c if a b c if +"},
      {"max(a,b,c)", "a b max c max"},
      {"pow(a,2)", "a 2 **"},
      {"1.+.5+2E+1+12.5e-1", "1 0.5 + 20 + 1.25 +"},
      {"\ta\r\n*android*_e1*exp", "a android * _e1 * exp *"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(postfix(parse(text)), expected) << text;
}

TEST(Parser, RecoversRandomTrees) {
  for (unsigned seed = 0; seed < 2000; ++seed) {
    const test::Tree tree = test::TreeGrower(seed).grow(1 + seed % 40);
    ASSERT_EQ(postfix(parse(tree.text)), tree.postfix) << tree.text;
  }
}

TEST(Parser, ANameIsAnArrayUnlessItIsAScalar) {
  const std::string long_name(5000, 'x');
  const Program program = parse("b*k+" + long_name + "-b", {{"k", 3}});
  EXPECT_THAT(program.arrays, testing::ElementsAre("b", long_name));
  EXPECT_THAT(postfix(program), testing::StartsWith("b 3 * "));
}

TEST(Parser, PointsAtTheColumn) {
  const std::vector<std::pair<std::string, std::size_t>> cases{
      {"a+", 3},        {"(a", 3},      {"foo(a)", 1},
      {"max(a)", 6},    {"a;b", 2},     {"", 1},
      {"  ", 3},        {"a b", 3},     {"a)", 2},
      {"()", 2},        {"2a", 2},      {"1e", 2},
      {"1.2.3", 4},     {".", 1},       {"1e999", 1},
      {"a=b", 2},       {"a//b", 3},    {"a&&b", 2},
      {"a*not b", 3},   {"and a", 1},   {"sqrt()", 6},
      {"sqrt(a,b)", 7}, {"if(a,b)", 7}, {"max(a b)", 7},
      {"root(a)", 1},   {"a×b", 2},     {"a if b else c", 3},
      {"a,b", 2},       {"0x10", 2},    {"a<", 3},
      {"foo(;", 1},     {"a b;", 3},    {"a+*;", 3},
  };
  for (const auto& [text, column] : cases) {
    EXPECT_THAT(
        refusal(text),
        testing::AllOf(HasSubstr(fmt::format("column {} ", column)),
                       testing::EndsWith(fmt::format("\n  {}\n  {:>{}}", text, '^', column))));
  }
}

TEST(Parser, ShowsOnlyTheFaultyPartOfALongText) {
  const std::string message = refusal(repeated("a+\n", 500) + "?" + repeated("+a", 500));
  const std::size_t caret_line = message.rfind('\n');
  const std::size_t text_line = message.rfind('\n', caret_line - 1);
  EXPECT_LT(message.size(), 300);
  EXPECT_EQ(message[text_line + message.rfind('^') - caret_line], '?');
}

TEST(Parser, AcceptsUpToEachLimitAndNamesItAfterwards) {
  const auto brackets = [](std::size_t n) {
    return fmt::format("{}a{}", repeated("(", n), repeated(")", n));
  };
  const auto sum = [](std::size_t n) { return repeated("a+", n) + "a"; };
  const auto name = [](std::size_t n) { return repeated("a", n); };
  const auto arrays = [](std::size_t n) {
    std::string text = "0";
    for (std::size_t k = 0; k < n; ++k) text += fmt::format("+a{}", k);
    return text;
  };
  const auto expect_limit = [](auto make, std::size_t limit) {
    EXPECT_EQ(refusal(make(limit)), "accepted");
    EXPECT_THAT(refusal(make(limit + 1)), HasSubstr(fmt::format("limit of {}", limit)));
  };
  expect_limit(brackets, 256);
  expect_limit(sum, 2'000);
  expect_limit(name, 100'000);
  expect_limit(arrays, 120);
}

TEST(Parser, RefusesEveryKindOfDeepNesting) {
  for (const char* opening : {"(", "-", "+", "not ", "a**", "abs(", "min(a,", "a<a<("}) {
    EXPECT_THAT(refusal(repeated(opening, 5000) + "a"), HasSubstr("limit of 256")) << opening;
  }
  // Each level doubles its middle operand.
  EXPECT_THAT(refusal(repeated("a<(", 100) + "a" + repeated(")<a", 100)),
              HasSubstr("limit of 2000"));
}

TEST(Parser, DamagedTextIsParsedOrRefused) {
  std::mt19937 random(1);
  std::size_t refused = 0;
  for (unsigned seed = 0; seed < 3000; ++seed) {
    std::string text = test::TreeGrower(seed).grow(6).text;
    text[random() % text.size()] =
        static_cast<char>(seed % 2 == 0 ? random() : text[random() % text.size()]);
    if (refusal(text) != "accepted") {
      ++refused;
      continue;
    }
    const std::vector<std::size_t> uses = parse(text).use_counts();
    EXPECT_EQ(std::ranges::count(uses, 1) + 1, uses.size()) << text;
  }
  EXPECT_THAT(refused, testing::AllOf(testing::Gt(1000), testing::Lt(2900)));
}

TEST(Rewrite, SharesTheLongExpression) {
  const Program written = long_expression().written;
  EXPECT_EQ(
      postfix(written),
      postfix(parse("a**i+b-c/a+b-c+(a+b)/c*a+b-c+a**i+b-c/a+b-c+(a+b)/c*a+b-c-a**i+b-c/a+b-c+"
                    "(a+b)/c*a+b-c-a**i+b-c/a+b-c+(a+b)/c*a+b-c+a**i+b-c/a+b-c+(a+b)/c*a+b-c-"
                    "a**i+b-c/a+b-c+(a+b)/c*a+b-c",
                    {{"i", 0.5}})));
  EXPECT_EQ(written.operation_count(), 77);
  EXPECT_EQ(share_repeats(written).operation_count(), 52);
}

TEST(Rewrite, SharesOnlyWhatIsTheSame) {
  const auto count = [](const char* text) {
    return share_repeats(fold_constants(parse(text), Precision::f32)).operation_count();
  };
  EXPECT_EQ(count("a*b+b*a"), 2);
  EXPECT_EQ(count("(a-b)+(b-a)"), 3);
  EXPECT_EQ(count("a/0+a/-0"), 3);
}

TEST(Rewrite, KeepsPowOnlyWhereNoCheapFormIsSafe) {
  const auto tuned = [](const char* text) {
    return postfix(optimise(fold_constants(parse(text), Precision::f32), Precision::f32));
  };
  EXPECT_EQ(tuned("a**(1/2)"), "a root");
  EXPECT_EQ(tuned("(a+b)**0*2"), "2");
  EXPECT_THAT(tuned("a**2+a**-16+a**2.5"), Not(HasSubstr("**")));
  for (const char* text : {"a**17", "a**0.25", "a**b", "2**a", "a**(1/0)", "a**(0/0)"}) {
    EXPECT_THAT(tuned(text), HasSubstr("**")) << text;
  }
}

TEST(RandomFormulas, HaveTheSizesInTheirTitlesAndFollowTheSeed) {
  const std::vector<Formula> formulas = random_formulas(7);
  for (const Formula& formula : formulas) {
    EXPECT_THAT(formula.title,
                testing::EndsWith(std::to_string(formula.written.operation_count())));
  }
  EXPECT_EQ(postfix(formulas.back().written), postfix(random_formulas(7).back().written));
  EXPECT_NE(postfix(formulas.back().written), postfix(random_formulas(8).back().written));
}

TEST(Generator, NoNameOfTheUsersReachesTheSource) {
  for (const Walk walk : {scalar_walk, vector_walk}) {
    EXPECT_EQ(generate(parse("float+out*n"), Precision::f32, {walk}).text,
              generate(parse("a+b*c"), Precision::f32, {walk}).text);
  }
}

TEST(Explain, ShowsThePostfixFormTheCountsAndTheKernel) {
  const std::string text = explain({"Expression.custom", parse("(a+b)*(a+b)")}, Precision::f32);
  EXPECT_THAT(text, HasSubstr("a b + a b + *"));
  EXPECT_THAT(text, HasSubstr("3 as written, 2 with repeats shared"));
  EXPECT_THAT(text, HasSubstr("t2 = op_mul(t1, t1);"));
  EXPECT_THAT(text, HasSubstr("__kernel"));
}

}  // namespace
}  // namespace ladder::expression
