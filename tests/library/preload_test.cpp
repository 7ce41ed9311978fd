// The preload under programs that know nothing of it: Netlib's testers, and Debian's NumPy.
#include <dlfcn.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include "common/text.hpp"
#include "kernels/library/include/kernel_ladder.h"
#include "tests/support/program.hpp"

namespace ladder {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

const std::string with_netlibs_blas = "LD_LIBRARY_PATH=" NETLIB_PATH;

class Preload : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(NETLIB_PATH "/xblat3s") ||
        !std::filesystem::exists("/usr/lib/python3/dist-packages/numpy"))
      GTEST_SKIP() << "needs Debian's libblas-test and python3-numpy";
    remove(record_path);
  }

  // The command may start with variables.
  static test::Outcome run(const std::vector<std::string>& command) {
    std::vector<std::string> all{"env",
                                 "--chdir",
                                 test::scratch_path(""),
                                 std::string("LD_PRELOAD=") + PRELOAD_PATH,
                                 "KERNEL_LADDER_RECORD=record.csv",
                                 "OMP_WAIT_POLICY=passive"};
    all.insert(all.end(), command.begin(), command.end());
    return test::run(all);
  }

  // `multiply()` checks one product of 300x200x100 against NumPy's own integer loops.
  static test::Outcome numpy(const std::string& program, const std::string& variable = "A=1") {
    return run({variable, "/usr/bin/python3", "-c", R"(
import os, numpy
def multiply(kind='f'):
    a, b = (numpy.random.randint(-9, 9, shape) for shape in [(300, 100), (200, 100)])
    assert (a.astype(kind) @ b.astype(kind).T == a @ b.T).all()
)" + program});
  }

  // The calls in the record's rows that hold these cells.
  std::size_t count(const std::string& cells) const {
    std::size_t calls = 0;
    for (const std::string& row : split(test::read_file(record_path), '\n')) {
      if (row.contains(cells)) calls += std::stoul(row.substr(row.rfind(',') + 1));
    }
    return calls;
  }

  const std::filesystem::path record_path = test::scratch_path("record.csv");
};

TEST_F(Preload, PassesNetlibsTestersAndTheirErrorExits) {
  // Nearly all of their own sizes are too small to be served, and only GEMM is of interest.
  const std::string changes =
      "s/^[0-9] [0-9 ]* VALUES OF N/0 1 2 9 17 35/; /gemm/I!s/ T PUT/ F PUT/";
  for (const std::string type : {"s", "d"}) {
    for (const std::string command : {"sed '{2}' {0}/{1}blat3.in | {0}/xblat3{1}; cat {1}blat3.out",
                                      "sed '{2}' {0}/{1}in3 | {0}/x{1}cblat3"}) {
      remove(record_path);
      const auto [status, out, err] =
          run({with_netlibs_blas, "sh", "-c",
               fmt::format(fmt::runtime(command), NETLIB_PATH, type, changes)});
      EXPECT_THAT(out, ContainsRegex("(GEMM|gemm) +PASSED THE TESTS OF ERROR-EXITS"));
      EXPECT_THAT(out, ContainsRegex("(GEMM|gemm) +PASSED THE .*COMPUTATIONAL TESTS"));
      EXPECT_THAT(out + err, Not(ContainsRegex("FAIL|FATAL|SUSPECT|Kernel Ladder")));
      EXPECT_GT(count("cpu,1"), 4'000);
    }
  }
}

TEST_F(Preload, NumpysProductsAreRightAndBenchReadsTheirRecord) {
  EXPECT_EQ(numpy("for kind in 'ffd': multiply(kind)").status, 0);
  EXPECT_EQ(count("300,200,100,1,0,1,f32,0,none,1,0,100,100,200,,,,cpu,1"), 2);
  EXPECT_EQ(count("f64,0,none,1,0,100,100,200,,,,cpu,1"), 1);
  const std::string rows =
      test::run_bench({"--shapes=" + record_path.string(), "--benchmark_filter=cpu/tuned",
                       "--benchmark_list_tests=true"})
          .out;
  EXPECT_THAT(rows, HasSubstr("Gemm.NT/cpu/tuned/f32/300x200x100"));
  EXPECT_THAT(rows, HasSubstr("Gemm.NT/cpu/tuned/f64/300x200x100"));
}

// Python opens its BLAS with RTLD_LOCAL. Netlib's CBLAS then calls sgemm_, which must not count.
TEST_F(Preload, ForwardsToALibraryThatWasOpenedLocally) {
  const auto outcome =
      run({with_netlibs_blas, "KERNEL_LADDER_MATH=vendor", "/usr/bin/python3", "-c",
           "import numpy; print((numpy.ones((30, 4)) @ numpy.ones((4, 5))).sum())"});
  EXPECT_EQ(outcome.out + outcome.err, "600.0\n");
  EXPECT_EQ(count("cpu,"), 1);
  EXPECT_EQ(count("cpu,0"), 1);
}

TEST_F(Preload, ForkedProcessesShareOneRow) {
  EXPECT_EQ(numpy(R"(
a = numpy.ones((256, 256))
for _ in range(201): a @ (a + 1)
for _ in range(3):
    if os.fork() == 0:
        for _ in range(101): a @ (a + 1)
        os._exit(0)
assert all(os.wait()[1] == 0 for _ in range(3)))")
                .status,
            0);
  EXPECT_THAT(test::read_file(record_path),
              ContainsRegex("count\n256,256,256,[^\n]*,cpu,1, *504\n$"));
}

TEST_F(Preload, AChildMayBeForkedDuringAnotherThreadsFirstProduct) {
  for (const char* delay : {"0", "0.001", "0.003"}) {
    EXPECT_EQ(numpy(R"(
import signal, threading, time
a = numpy.ones((50, 50))
threading.Thread(target=lambda: a @ a).start()
time.sleep(float(os.environ['DELAY']))
if os.fork() == 0:
    signal.alarm(20)
    os._exit(int((a @ a != 50).any()))
assert os.wait()[1] == 0)",
                    std::string("DELAY=") + delay)
                  .status,
              0);
  }
}

// The first one's GEMM searches the loaded libraries, which starts the second.
TEST_F(Preload, TwoLibrariesMayMultiplyInTheirConstructors) {
  const std::string copy = test::scratch_path("eager_copy.so");
  std::filesystem::copy_file(EAGER_CLIENT_PATH, copy);
  const auto outcome =
      run({"timeout", "20", "env",
           fmt::format("LD_PRELOAD={} {} {}", EAGER_CLIENT_PATH, copy, PRELOAD_PATH), "true"});
  EXPECT_EQ(outcome.out + outcome.err, "128\n128\n");
}

// A parent's OpenMP threads are lost to its child, even one that is the first to load the library.
TEST(LoadedLibrary, RunsSeriallyInAForkedChild) {
#pragma omp parallel num_threads(2)
  {
#pragma omp barrier
  }
  const auto multiply = [] {
    alarm(20);
    void* library = dlopen(LIBRARY_PATH, RTLD_NOW);
    const auto cpu_gemm = reinterpret_cast<decltype(&kernel_ladder_cpu_gemm)>(
        dlsym(library, "kernel_ladder_cpu_gemm"));
    const std::vector<float> a(1 << 18, 1);
    std::vector<float> c(a.size());
    const auto gemm =
        kernel_ladder_product(KERNEL_LADDER_F32, 512, 512, 512, a.data(), a.data(), c.data());
    _exit(cpu_gemm(&gemm, 2) == KERNEL_LADDER_OK && c.back() == 512 ? 0 : 1);
  };
  EXPECT_EXIT(multiply(), testing::ExitedWithCode(0), "");
}

TEST_F(Preload, ObeysALimitThatTheProgramSetsAndLeavesTheProcessAsItWas) {
  const auto outcome = numpy(R"(
def state():
    masks = [line for line in open('/proc/self/status') if line.startswith(('Sig', 'Threads', 'Cpus'))]
    return masks[0], masks[2:], os.popen('env').read()
os.environ['OPENBLAS_NUM_THREADS'] = '1'
before = state()
multiply()
assert state() == before)");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(count("cpu,1"), 1);
}

TEST_F(Preload, LeavesThreadedWorkToAnOpenblasWithAPoolOfItsOwn) {
  const std::string rival = fmt::format("LD_PRELOAD={} {}", PRELOAD_PATH, PTHREADS_BLAS_PATH);
  for (const std::string policy : {"active", "passive"}) {
    remove(record_path);
    numpy(fmt::format("os.environ['OMP_WAIT_POLICY'] = '{}'; multiply()", policy), rival);
    EXPECT_EQ(count(policy == "passive" ? "cpu,1" : "cpu,0"), 1);
  }
}

TEST_F(Preload, ABadSettingIsNamedOnceAndTheProgramGoesOn) {
  const std::string other = test::write_scratch("other.csv", "m,n,k\n1,2,3\n");
  for (const auto& [variable, message] :
       {std::pair{"KERNEL_LADDER_MATH=fast", "'fast', and not split, ieee or vendor"},
        {"KERNEL_LADDER_PLANS=other.csv", "holds no plans"},
        {"KERNEL_LADDER_RECORD=other.csv", "holds something else"},
        {"KERNEL_LADDER_RECORD=absent/record.csv", "No such file"}}) {
    const auto outcome = numpy("multiply(); multiply()", variable);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1);
  }
  EXPECT_EQ(count("cpu,1"), 0);
  EXPECT_EQ(test::read_file(other), "m,n,k\n1,2,3\n");
}

TEST(Libraries, ExportTheirOwnNamesAndNeedNoBlasOrCuda) {
  for (const auto& [path, names] : {std::pair{LIBRARY_PATH, "(kernel_ladder_[a-z_]+\n)+"},
                                    {PRELOAD_PATH, "([^\n]*([Gg]emm|Matmul)[^\n]*\n)+"}}) {
    EXPECT_THAT(test::run({"nm", "--dynamic", "--defined-only", "--just-symbols", path}).out,
                testing::MatchesRegex(names));
    EXPECT_THAT(test::run({"ldd", "-r", path}).out,
                Not(ContainsRegex("lib[a-z]*(blas|benchmark|cuda|nvrtc)|undefined|not found")));
  }
}

}  // namespace
}  // namespace ladder
