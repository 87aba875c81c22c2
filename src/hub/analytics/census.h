// What analytics need to know of a commit, kept so that the next commit costs only its changes.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "store/store.h"

namespace weir::hub {

struct Census {
  struct Version {
    int day = 0;  // of its making, since 1970
    bool breaks = false;
  };
  struct History {
    std::vector<Version> versions;
    bool is_live = false;
  };

  std::string commit;
  std::vector<store::Subject> subjects;  // only their context, name, platform and folder
  std::vector<History> histories;        // one for each subject
  // By each contract's file, the names of the tables that it may be for.
  std::map<std::string, std::vector<std::string>> contracts;
};

// Safe from any thread. Between processes it keeps a file in Git's folder, which may be lost.
class CensusCache {
 public:
  Result<std::shared_ptr<const Census>> Of(const store::Store& store);

 private:
  std::mutex mutex_;
  std::shared_ptr<const Census> latest_;
};

}  // namespace weir::hub
