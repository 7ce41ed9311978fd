// --tune, --plans and --list-plans, as a user meets them.
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "common/text.hpp"
#include "tests/support/results.hpp"

namespace ladder::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

const std::string row = "Gemm/cpu/tuned/f32/40x9x300";

std::vector<std::string> with(std::vector<std::string> more) {
  more.insert(more.begin(), {BENCH_PATH, "--benchmark_filter=cpu/tuned", "--threads=1",
                             "--benchmark_min_time=1x"});
  return more;
}

std::string tuned_file(const std::string& name) {
  const std::string path = scratch_path(name);
  EXPECT_EQ(run(with({"--shape=40x9x300", "--tune=" + path, "--verify"})).status, 0);
  return path;
}

// The file, with its one line ending in another plan.
std::string with_plan(const std::string& text, const std::string& plan) {
  return text.substr(0, text.rfind('\t') + 1) + plan + '\n';
}

TEST(Plans, TheTunedPlanIsStoredAndRun) {
  const std::string path = scratch_path("tuned.tsv");
  const Results tuned = run_for_results(with({"--shape=40x9x300", "--tune=" + path}));
  const std::string label = tuned.rows.at(0).at("label");
  EXPECT_THAT(read_file(path), StartsWith("# Kernel Ladder plans, format 1\n" + row + '\t'));
  EXPECT_THAT(read_file(path), testing::EndsWith('\t' + label + '\n'));
  EXPECT_EQ(tuned.context.at("plans"), "tuned.tsv");
}

TEST(Plans, EachListedPlanCanBeForced) {
  const std::string text = read_file(tuned_file("forced.tsv"));
  std::vector<std::string> lines = split(run(with({"--shape=40x9x300", "--list-plans"})).out, '\n');
  lines.pop_back();
  ASSERT_GE(lines.size(), 2);
  for (const std::string& line : lines) {
    const std::string plan = split(line, '\t').at(1);
    const std::string path = write_scratch("one.tsv", with_plan(text, plan));
    const Results forced = run_for_results(with({"--shape=40x9x300", "--plans=" + path}));
    EXPECT_EQ(forced.rows.at(0).at("label"), plan);
    EXPECT_EQ(forced.context.at("plans"), "one.tsv");
  }
}

TEST(Plans, TuningMoreKeepsTheRestAndStridesCount) {
  const std::string path = tuned_file("more.tsv");
  EXPECT_EQ(run(with({"--shape=40x9x300", "--lda=320", "--tune=" + path, "--verify"})).status, 0);
  EXPECT_THAT(read_file(path), HasSubstr(row + '\t'));
  const std::string listed = run(with({"--shape=40x9x300", "--lda=320", "--list-plans"})).out;
  EXPECT_THAT(read_file(path), HasSubstr('\n' + split(listed, '\t')[0] + '\t'));
  const auto notice = [&](const std::string& stride) {
    return run(with({"--shape=40x9x300", stride, "--plans=" + path, "--verify"})).err;
  };
  EXPECT_THAT(notice("--lda=320"), HasSubstr("plans for 1 of the 1 rows"));
  EXPECT_THAT(notice("--lda=321"), HasSubstr("plans for 0 of the 1 rows"));
}

TEST(Plans, RunsThatTuneAtOnceLoseNothing) {
  const std::string path = write_scratch("both.tsv", "");
  constexpr auto private_file =
      std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
  std::filesystem::permissions(path, private_file);
  std::vector<std::string> command = with({"--verify", "--tune=" + path});
  command.insert(
      command.begin(),
      {"bash", "-c", R"(for n in 1 2 3 4; do "$@" --shape={1..20}x${n}x4 & done; wait)", "bash"});
  run(command);
  EXPECT_EQ(std::ranges::count(read_file(path), '\n'), 1 + 4 * 20);
  EXPECT_EQ(std::filesystem::status(path).permissions(), private_file);
}

TEST(Plans, AFileSavedByAnEditorStillServes) {
  const std::vector<std::string> lines = split(read_file(tuned_file("saved.tsv")), '\n');
  for (const std::string& text :
       {"\xEF\xBB\xBF# mine\r\n" + lines[0] + " \r\n\r\n" + lines[1] + "\t",
        fmt::format("\"{}\"\t\t\n\"{}\"\n", lines[0],
                    fmt::join(split(lines[1], '\t'), "\"\t\""))}) {
    const std::string path = write_scratch("edited.tsv", text);
    EXPECT_THAT(run(with({"--shape=40x9x300", "--plans=" + path, "--verify"})).err,
                HasSubstr("plans for 1 of the 1 rows"));
  }
}

TEST(Plans, AForeignOrDamagedFileIsRefusedAndKept) {
  const std::string heading = "# Kernel Ladder plans, format 1\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {heading + row + "\tAnother CPU, 1 threads\tdots\n", "another device: Another CPU"},
      {heading + "Gemm/cuda/split/f32/8x8x8\tA GPU, 9 units\tdmma\n", "another device: A GPU"},
      {heading + row + " a device a plan\n", "line 2"},
      {heading + row + "\tOne\tdots\n" + row + "\tTwo\tdots\n", "line 3: an earlier line"},
      {"m,n,k\n1,2,3\n", "holds no plans"}};
  for (const auto& [text, message] : cases) {
    for (const std::string flag : {"--plans=", "--tune="}) {
      const std::string path = write_scratch("bad.tsv", text);
      const Outcome outcome = run(with({"--shape=40x9x300", flag + path}));
      EXPECT_EQ(outcome.status, 2);
      EXPECT_THAT(outcome.err, HasSubstr(message));
      EXPECT_EQ(read_file(path), text);
    }
  }
}

TEST(Plans, AnImpossibleRequestIsRefused) {
  const std::string path = tuned_file("good.tsv");
  const std::string link = scratch_path("link.json");
  std::filesystem::create_hard_link(path, link);
  const std::string unknown = write_scratch("unknown.tsv", with_plan(read_file(path), "magic"));
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"--plans=" + unknown}, "has no plan 'magic'"},
      {{"--tune=" + path, "--benchmark_out=" + path}, "need a file each"},
      {{"--tune=" + path, "--benchmark_out=" + link}, "need a file each"},
      {{"--tune=" + path, "--benchmark_filter=naive"}, "no selected row has plans"},
      {{"--tune=" + scratch_path("absent/plans.tsv").string()}, "cannot write"},
      {{"--tune=" + scratch_path("").string()}, "is not a file"}};
  for (auto [flags, message] : cases) {
    flags.emplace_back("--shape=40x9x300");
    const Outcome outcome = run(with(flags));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_THAT(read_file(path), HasSubstr(row));
}

}  // namespace
}  // namespace ladder::test
