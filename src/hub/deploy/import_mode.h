// Puts one subject at a time in IMPORT mode, and its former mode back.
//
// A run that is killed must be mended by the next, on whichever machine. So its notes are kept in
// the registry, as the modes of subjects that hold no schema:
//
//   _weir-deploy            IMPORT while a run is under way
//   _weir-deploy-<digest>   the former mode of the subject of that digest; IMPORT if it had none
//
// A note is written before the change that it covers, and removed after that is undone.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "connectors/registry/client.h"
#include "hub/deploy/contexts.h"

namespace weir::hub {

class ImportMode {
 public:
  // Only reads.
  static Result<ImportMode> Open(registry::Client& client);

  bool has_unfinished_run() const { return has_unfinished_run_; }

  // Mends what such a run left of `subjects`, and returns those whose mode it put back.
  Result<std::vector<registry::SubjectName>> Recover(
      const std::set<registry::SubjectName>& subjects);

  // Leaves any other subject first. Fails, before it touches a subject, if the registry ignores the
  // mode. Whether it fails or not, Finish must follow.
  Status Enter(const registry::SubjectName& subject);
  Status Leave();
  Status Finish();

 private:
  using Mode = std::optional<std::string>;
  struct Entered {
    registry::SubjectName subject;
    Mode former;
  };

  explicit ImportMode(registry::Client& client) : client_(&client) {}

  Result<Mode> OwnMode(const registry::SubjectName& subject);
  Status Begin();

  registry::Client* client_;
  Mode unset_;  // what the server says of a subject without a mode of its own
  bool has_unfinished_run_ = false;
  bool has_begun_ = false;
  std::optional<Entered> entered_;
};

}  // namespace weir::hub
