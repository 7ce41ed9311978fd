// No mishap costs a run the rows that it has measured, or a user the files that it reads.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/file.h>
#include <unistd.h>

#include "common/text.hpp"
#include "tests/support/results.hpp"

namespace ladder::test {
namespace {

using testing::HasSubstr;

// `script` calls the run "$@".
Outcome in_shell(const std::string& script, std::vector<std::string> flags) {
  flags.insert(flags.begin(),
               {"bash", "-c", script, "bash", BENCH_PATH, "--benchmark_filter=Gemm/cpu",
                "--shape=4x4x4", "--shape=5x5x5", "--benchmark_min_time=3x"});
  return run(std::move(flags));
}

std::size_t rows_in(const std::string& path) {
  return nlohmann::json::parse(read_file(path)).at("benchmarks").size();
}

TEST(ResultFile, KeepsItsRowsWhenTheDiskFills) {
  const std::string path = scratch_path("full.json");
  const Outcome outcome = in_shell("ulimit -f 4; \"$@\"", {"--benchmark_out=" + path});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("full.json': File too large"));
  EXPECT_THAT(rows_in(path), testing::AllOf(testing::Gt(0), testing::Lt(8)));
  EXPECT_THAT(in_shell("\"$@\"", {"--benchmark_out=/dev/full"}).err, HasSubstr("No space left"));
}

TEST(ResultFile, ReplacesALongerOneWholly) {
  const std::string path = write_scratch("long.json", std::string(100'000, 'x'));
  EXPECT_EQ(in_shell("\"$@\"", {"--benchmark_out=" + path}).status, 0);
  EXPECT_EQ(rows_in(path), 8);
  EXPECT_EQ(in_shell("\"$@\"", {"--benchmark_out=" + path, "--benchmark_out_format=csv"}).status,
            0);
  const std::vector<std::string> lines = split(trim(read_file(path)), '\n');
  ASSERT_EQ(lines.size(), 1 + 8);
  EXPECT_THAT(lines[0], HasSubstr("speedup"));  // which the first row lacks
}

TEST(ResultFile, IsRefusedWhileAnotherRunWritesIt) {
  const std::string path = write_scratch("busy.json", "theirs");
  const int theirs = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  ASSERT_EQ(flock(theirs, LOCK_EX), 0);
  const Outcome outcome = in_shell("\"$@\"", {"--benchmark_out=" + path});
  close(theirs);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("another run"));
  EXPECT_EQ(read_file(path), "theirs");
}

TEST(ResultFile, IsNeverAnInput) {
  for (const auto& [flag, name] :
       {std::pair{"--shapes=", "shapes.csv"}, {"--kernel=", "gemm.cl"}}) {
    const std::string text = read_file(SOURCE_PATH "/docs/examples/" + std::string(name));
    const std::string input = write_scratch(name, text);
    std::filesystem::create_symlink(input, input + ".soft");
    std::filesystem::create_hard_link(input, input + ".hard");
    for (const std::string& out : {input, input + ".soft", input + ".hard"}) {
      const Outcome outcome = in_shell("\"$@\"", {flag + input, "--benchmark_out=" + out});
      EXPECT_EQ(outcome.status, 2);
      EXPECT_THAT(outcome.err, HasSubstr("is an input"));
      EXPECT_EQ(read_file(input), text);
    }
  }
}

TEST(ResultFile, IsNeverTheConsoleToo) {
  const std::string path = scratch_path("both.json");
  const Outcome outcome = in_shell("\"$@\" >" + path, {"--benchmark_out=" + path});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("is standard output too"));
}

TEST(ResultFile, IsFinishedThoughTheConsoleIsGone) {
  const std::string path = scratch_path("piped.json");
  for (const char* script :
       {"set -o pipefail; \"$@\" 2>&1 | true", "\"$@\" >&-", "\"$@\" >&- 2>&- <&-"}) {
    std::filesystem::remove(path);
    EXPECT_EQ(in_shell(script, {"--benchmark_out=" + path}).status, 0) << script;
    EXPECT_EQ(rows_in(path), 8) << script;
  }
}

TEST(ResultFile, WithNoFileALostConsoleStopsTheRun) {
  const Outcome outcome = in_shell("\"$@\" >/dev/full", {});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("cannot write standard output"));
}

TEST(ResultFile, IsValidWhateverBytesItsContextHas) {
  const std::string path = scratch_path("bytes.json");
  in_shell("\"$@\"", {"--benchmark_context=note=a\x01z\xE9 é\xF4\x90\x80\x80\xED\xA0\x80\xC3",
                      "--benchmark_out=" + path});
  const auto context = nlohmann::json::parse(read_file(path)).at("context");
  EXPECT_EQ(context.at("note"), "a\x01z é");
  EXPECT_EQ(context.at("rows"), "8");
}

}  // namespace
}  // namespace ladder::test
