// One of AWS's services that speak its JSON protocol.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "connectors/aws/credentials.h"
#include "connectors/common/rest.h"

namespace weir::connectors::aws {

struct Api {
  std::string_view name;    // in host names and signatures: "glue"
  std::string_view target;  // before each operation's name: "AWSGlue"
};

class Service {
 public:
  // By the settings `region` and `url`, and those of the credentials. Connects nowhere yet.
  static Result<Service> Open(const Access& access, Api api);

  const std::string& url() const { return url_; }
  const std::string& region() const { return region_; }
  std::string Quote(std::string_view message) const { return rest_->Quote(message); }

  // The operation must do no harm if it arrives twice. What does not exist is kNotFound, what the
  // caller may not see is kUnsupported, and refused credentials are kIo.
  Result<Json> Call(std::string_view operation, const Json& input);

  // Visits the items of the list `key` on every page.
  Status ForEach(std::string_view operation, Json input, std::string_view key,
                 const std::function<Status(const Json&)>& visit);
  // The member `name` of each of them.
  Result<std::vector<std::string>> Names(std::string_view operation, Json input,
                                         std::string_view key, std::string_view name);

 private:
  Status SignWith(Credentials credentials);

  Access access_;
  Api api_;
  std::string region_;
  std::string url_;
  Credentials credentials_;
  std::optional<Rest> rest_;
};

}  // namespace weir::connectors::aws
