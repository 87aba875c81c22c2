#include "io/process.h"

#include <gmock/gmock.h>

#include <thread>

#include "support/results.h"

namespace weir {
namespace {

using namespace std::chrono_literals;
using testing::ErrorOf;
using testing::Must;

TEST(Process, GivesOutputErrorsAndStatus) {
  const ProcessResult run =
      Must(RunProcess({{"sh", "-c", R"(printf %s "$0"; echo bad >&2; exit 3)", "$HOME; *"}}));
  EXPECT_EQ(run.output, "$HOME; *");
  EXPECT_EQ(run.errors, "bad\n");
  EXPECT_EQ(run.status, 3);
  EXPECT_EQ(Must(RunProcess({{"sh", "-c", "kill -TERM $$"}})).status, 143);
  EXPECT_EQ(ErrorOf(RunProcess({{"weir-no-such-program"}})),
            "weir-no-such-program: not installed, or not in PATH");
}

TEST(Process, ExchangesMoreThanAPipeHoldsOnSeveralThreads) {
  std::vector<std::jthread> threads;
  for (const char letter : {'a', 'b', 'c', 'd'}) {
    threads.emplace_back([input = std::string(1 << 20, letter)] {
      EXPECT_TRUE(Must(RunProcess({{"cat"}, input})).output == input);
      EXPECT_EQ(Must(RunProcess({{"true"}, input})).status, 0);  // which reads none of it
    });
  }
}

TEST(Process, TakesAFolderAndVariables) {
  const ProcessResult run = Must(RunProcess({.arguments = {"sh", "-c", "pwd; echo $A ${HOME-none}"},
                                             .folder = "/",
                                             .environment = {{"A", "b"}, {"HOME", std::nullopt}}}));
  EXPECT_EQ(run.output, "/\nb none\n");
}

TEST(Process, EndsAChildThatOverruns) {
  EXPECT_EQ(ErrorOf(RunProcess({.arguments = {"sleep", "600"}, .timeout = 20ms})),
            "sleep: it did not finish in 20 ms");
  EXPECT_EQ(ErrorOf(RunProcess({.arguments = {"yes"}, .max_output_bytes = 1000})),
            "yes: it wrote more than the limit of 1000 bytes");
}

}  // namespace
}  // namespace weir
