// Fails a commit, or kills its process, at each step in turn. Real git judges what is left.
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "store/writer.h"
#include "support/results.h"

namespace weir::store {
namespace {

namespace fs = std::filesystem;
using testing::ErrorOf;
using ::testing::HasSubstr;
using testing::Must;

// An id file, a schema, its metadata and subject.json; then the index; then the branch.
constexpr int kStepsBeforeCommit = 6;

class StoreFault : public ::testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = fs::temp_directory_path() / "weir-XXXXXX";
    root_ = mkdtemp(pattern.data());
    Must(Writer::Init(root_));
    Must(Write("BACKWARD", {}));
    Shell("echo staged > notes && git add notes && echo unstaged >> notes");
  }

  void TearDown() override { fs::remove_all(root_); }

  // Adds a version, and sets the mode.
  Result<std::optional<std::string>> Write(const std::string& mode, const FaultHook& hook) const {
    Writer writer = Must(Writer::Begin(root_));
    const std::vector<Subject> found = Must(writer.store().Subjects());
    Subject subject = found.empty() ? Must(writer.NewSubject("kafka", "default", "s")) : found[0];
    writer.SetMode(subject, mode);
    Must(writer.Append(subject, {.format = "avro", .text = "\"int\"", .normalized_text = mode}));
    return std::move(writer).Commit("Add", hook);
  }

  void DieAt(int step) const {
    const pid_t child = fork();
    if (child == 0) {
      std::ignore = Write("FULL", [&step] {
        if (step-- == 0) _exit(9);
        return Status();
      });
      _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    ASSERT_EQ(WEXITSTATUS(status), 9);
  }

  std::string Shell(const std::string& script) const {
    const std::string command = Format("cd '{}' && ({}) 2>&1", root_.string(), script);
    FILE* pipe = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor)
    std::string output;
    std::array<char, 4096> line{};
    while (std::fgets(line.data(), line.size(), pipe) != nullptr) output += line.data();
    EXPECT_EQ(pclose(pipe), 0) << script << '\n' << output;
    return output;
  }

  std::string Everything() const {
    return Shell(
        "git fsck --strict --no-dangling && git rev-parse HEAD && git ls-files --stage && ls .git "
        "&& git status --porcelain && git diff && find . -path ./.git -prune -o -print | sort");
  }

  fs::path root_;
};

TEST_F(StoreFault, AFailureAtAnyStepLeavesAllAsItWas) {
  const std::string before = Everything();
  for (int step = 0; step < kStepsBeforeCommit; ++step) {
    int left = step;
    const auto fail = [&left]() -> Status {
      return left-- == 0 ? Fail(ErrorKind::kIo, "disk full") : Status();
    };
    EXPECT_EQ(ErrorOf(Write("FULL", fail)), "disk full");
    EXPECT_EQ(Everything(), before) << "step " << step;
  }
}

TEST_F(StoreFault, TheNextWriterUndoesACommitThatDiedUnpublished) {
  const std::string before = Everything();
  for (int step = 0; step < kStepsBeforeCommit; ++step) {
    DieAt(step);
    EXPECT_EQ(Must(Must(Store::Open(root_)).Resolve({.subject = "s"})).number, 1);
    Must(Writer::Begin(root_));
    EXPECT_EQ(Everything(), before) << "step " << step;
  }
}

TEST_F(StoreFault, ABulkWriteThatFailsOrDiesLeavesNoneOfItsNewFolders) {
  const auto write_many = [&](const FaultHook& hook) {
    Writer writer = Must(Writer::Begin(root_));
    for (int i = 0; i < 40; ++i) {
      Subject subject = Must(writer.NewSubject("hive", "hive", Format("a.b{}.t{}", i % 3, i)));
      Must(writer.Append(subject, {"avro", "\"int\"", std::to_string(i)}));
    }
    return std::move(writer).Commit("Add many", hook);
  };
  const std::string before = Everything();
  EXPECT_EQ(ErrorOf(write_many([] { return Status(Fail(ErrorKind::kIo, "full")); })), "full");
  EXPECT_EQ(Everything(), before);

  if (fork() == 0) _exit(write_many([]() -> Status { _exit(9); }) ? 0 : 1);
  int status = 0;
  wait(&status);
  ASSERT_EQ(WEXITSTATUS(status), 9);
  Must(Writer::Begin(root_));
  EXPECT_EQ(Everything(), before);

  Must(write_many({}));
  EXPECT_EQ(Shell("git status --porcelain && git ls-files '*/hive/*' | wc -l"), "AM notes\n120\n");
}

TEST_F(StoreFault, TheNextWriterCompletesACommitThatDiedPublished) {
  DieAt(kStepsBeforeCommit);
  Must(Write("NONE", {}));
  EXPECT_EQ(Shell("git status --porcelain"), "AM notes\n");
  EXPECT_EQ(Must(Must(Store::Open(root_)).Resolve({.subject = "s"})).id, 10003);
}

TEST_F(StoreFault, UndoingSparesAFileThatWasEditedSince) {
  DieAt(kStepsBeforeCommit - 1);
  Shell("echo mine > SCHEMASTORE/kafka/default/s/v2/schema.avsc");
  EXPECT_THAT(ErrorOf(Write("FULL", {})), HasSubstr("v2/schema.avsc has uncommitted changes"));
  EXPECT_EQ(Shell("cat SCHEMASTORE/kafka/default/s/v2/*"), "mine\n");
}

TEST_F(StoreFault, ABranchThatMovedMeanwhileIsNotOverwritten) {
  bool moved = false;
  const auto move_branch = [&] {
    if (!std::exchange(moved, true)) Shell("git update-ref HEAD HEAD~");
    return Status();
  };
  EXPECT_THAT(ErrorOf(Write("FULL", move_branch)), HasSubstr("old reference value"));
  EXPECT_EQ(Shell("git log --format=%s"), "Start a Weir store\n");
}

TEST_F(StoreFault, ChangesOfOneWriterSeeEachOtherAndMakeOneCommit) {
  Writer writer = Must(Writer::Begin(root_));
  std::vector<int> ids;
  for (const char* name : {"a", "A", "b"}) {
    Subject subject = Must(writer.NewSubject("kafka", "default", name));
    const std::string content = name[0] == 'A' ? "2" : "1";
    ids.push_back(Must(writer.Append(subject, {"avro", "\"int\"", content})).id);
  }
  Must(std::move(writer).Commit("Add three"));
  EXPECT_THAT(ids, ::testing::ElementsAre(10002, 10003, 10002));
  EXPECT_EQ(Shell("git rev-list --count HEAD && LC_ALL=C ls SCHEMASTORE/kafka/default"),
            "3\nA~559aead08264\na\nb\ns\n");
}

}  // namespace
}  // namespace weir::store
