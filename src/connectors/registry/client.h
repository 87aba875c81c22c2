// The calls of Confluent's registry protocol that Weir makes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "connectors/registry/connection.h"
#include "connectors/registry/entry.h"

namespace weir::connectors::registry {

inline constexpr std::string_view kImportMode = "IMPORT";

// Errors are of the kinds that Connection::Call gives. An empty subject means the whole registry.
class Client {
 public:
  explicit Client(Connection connection) : connection_(std::move(connection)) {}
  static Result<Client> Open(const RegistrySettings& settings,
                             std::string_view variable_prefix = "");

  Connection& connection() { return connection_; }

  // Also if it is soft-deleted, which the answer does not tell.
  Result<Entry> Read(const Key& key);

  struct Registered {
    int id = 0;
    int version = 0;  // 0 if the server does not say
  };
  Result<Registered> Register(const Entry& entry);
  // The number of the live version of the entry's subject that holds its content.
  Result<int> LookUp(const Entry& entry);

  Status DeleteSoftly(const Key& key);
  Status DeleteForGood(const SubjectName& subject);

  // The one that applies, be it the subject's own or not.
  Result<std::string> Level(const SubjectName& subject);
  Status SetLevel(const SubjectName& subject, std::string_view level);

  // Absent if the subject has none of its own. Some servers answer with the inherited one instead.
  Result<std::optional<std::string>> Mode(const SubjectName& subject);
  // Without a mode, the subject inherits one again.
  Status SetMode(const SubjectName& subject, const std::optional<std::string>& mode);

 private:
  std::string UrlOf(std::string_view route, const SubjectName& subject) const;
  std::string UrlOf(const Key& key) const;

  Connection connection_;
};

bool IsNotFound(const auto& result) {
  return !result && result.error().kind == ErrorKind::kNotFound;
}

}  // namespace weir::connectors::registry
