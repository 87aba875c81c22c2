#include "server/live_settings.h"

#include "io/every.h"
#include "io/file.h"

namespace weir::server {

Result<Config> LiveSettings::Read() const {
  if (!file_.empty()) {
    WEIR_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file_));
    return In(file_.string(), ParseConfig(bytes));
  }
  WEIR_ASSIGN_OR_RETURN(const store::Store store, registry_.Current());
  return store.ReadConfig();
}

Status LiveSettings::Refresh() {
  WEIR_ASSIGN_OR_RETURN(Config config, Read());
  WEIR_RETURN_IF_ERROR(doorkeeper_.Configure(config.server));
  settings_ = std::make_shared<const ServerSettings>(std::move(config.server));
  return {};
}

Status LiveSettings::Follow(Log log) {
  WEIR_RETURN_IF_ERROR(Refresh());
  follower_ = Every(std::chrono::seconds(1), [this, say = std::move(log)] {
    const Status read = Refresh();
    if (is_current_.exchange(read.has_value()) && !read) {
      say("weir: warning: the server keeps its last settings: " + read.error().message);
    }
  });
  return {};
}

}  // namespace weir::server
