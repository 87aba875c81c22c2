// A store as a server holds it: open for long, read from many threads, and written in turns.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "policy/common/ruling.h"
#include "store/writer.h"

namespace weir::hub {

struct RegistryOptions {
  // A working tree or a bare store; if empty, the enclosing repository. With a remote it is the
  // server's own bare clone, which is made if it is not there.
  std::filesystem::path store;
  std::string remote;         // a URL or a path, as git takes it
  std::string branch;         // if empty, the one that HEAD names
  bool is_protected = false;  // the branch takes no writes, which can go only to another
  // How often it looks for the commits of others when no request makes it.
  std::chrono::milliseconds poll{1000};
  // Is told when following the branch starts to fail, and why. Called from any thread.
  std::function<void(const std::string&)> warn;
};

// Makes its changes in the writer and returns the commit's message, or an empty one to drop them.
// When someone else commits first it runs again, on their work, so it must have no other effect.
using Operation = std::function<Result<std::string>(store::Writer&)>;

// Rules of the gate that one write need not meet, and why.
struct Waiver {
  std::vector<std::string> rules;
  std::string reason;
};

struct Written {
  enum class Outcome { kCommitted, kUnchanged, kRejected };

  Outcome outcome = Outcome::kUnchanged;
  std::string commit;
  std::string branch;
  policy::Ruling ruling;  // the gate's; it has errors if the write is rejected
};

// Safe from any thread.
class Registry {
 public:
  static Result<std::unique_ptr<Registry>> Open(RegistryOptions options);
  ~Registry();

  const RegistryOptions& options() const;
  std::string branch() const;

  // The branch's last commit here, and with a remote as of the last fetch. Threads may share it.
  // Its look-ups by name, id and content do not scan.
  Result<store::Store> Current();
  // The same after a fetch. For when Current lacks what another server may just have written.
  Result<store::Store> Latest();
  // Fails while the remote cannot be reached, or has rewritten its history. It does not wait.
  Status Health() const;

  // A cache for answers that added versions cannot change, such as the reply for an id. Recall
  // touches no file, and gives null unless Remember has worked out that key. Any other change to
  // the store empties it. Remember tries Latest if `work` finds nothing in Current.
  using Answer = std::shared_ptr<const std::string>;
  Answer Recall(std::string_view key) const;
  Result<Answer> Remember(const std::string& key,
                          const std::function<Result<std::string>(const store::Store&)>& work);

  // Runs `operation`, has the gate judge it, and commits. It returns once the commit is on disk and
  // on the remote. With a `branch`, which starts at the served one if it is new, it writes there,
  // and a missing approval is only a warning.
  // kConflict if the target is protected. An empty `author` is Git's configured one.
  Result<Written> Write(const store::Author& author, const Operation& operation,
                        const std::string& branch = {}, const Waiver& waiver = {});

 private:
  struct State;

  explicit Registry(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace weir::hub
