#include "store/ids.h"

#include <algorithm>
#include <limits>

#include "store/layout.h"
#include "store/sha256.h"

namespace weir::store {
namespace {

// In ascending order.
Result<std::vector<int>> TakenIds(const Snapshot& files) {
  std::vector<int> ids;
  WEIR_ASSIGN_OR_RETURN(const auto top, files.List(std::string(kIdFolder)));
  for (const std::string& thousand : top.folders) {
    if (!ParsePositive(thousand)) continue;
    WEIR_ASSIGN_OR_RETURN(const auto listing, files.List(Format("{}/{}", kIdFolder, thousand)));
    for (const std::string& name : listing.files) {
      if (const std::optional<int> id = ParsePositive(name)) ids.push_back(*id);
    }
  }
  std::ranges::sort(ids);
  return ids;
}

// Stored in the ids' files: it must never change.
std::string Hash(const Content& content) {
  std::string text = content.format + '\n' + content.normalized_text;
  for (const auto& [name, target] : content.dependencies) {
    text += '\n' + ToJson(Json::Array({name, *target.context, target.subject, *target.version}));
  }
  return Sha256(text);
}

Result<std::optional<int>> FindId(const Snapshot& files, const std::vector<int>& taken,
                                  const std::string& hash) {
  for (const int id : taken) {
    WEIR_ASSIGN_OR_RETURN(const Json record, files.ReadObject(IdPath(id)));
    if (record["hash"].text() == hash) return id;
  }
  return std::nullopt;
}

}  // namespace

Result<std::optional<Reference>> FindHolder(const Snapshot& files, const Content& content) {
  WEIR_ASSIGN_OR_RETURN(const std::vector<int> taken, TakenIds(files));
  WEIR_ASSIGN_OR_RETURN(const std::optional<int> id, FindId(files, taken, Hash(content)));
  if (!id) return std::nullopt;
  WEIR_ASSIGN_OR_RETURN(const Json record, files.ReadObject(IdPath(*id)));
  return Reference{record["context"].text(), record["subject"].text(),
                   ParsePositive(record["version"].text())};
}

Result<int> AssignId(Snapshot& files, const Content& content, const Reference& holder) {
  const std::string hash = Hash(content);
  WEIR_ASSIGN_OR_RETURN(const std::vector<int> taken, TakenIds(files));
  WEIR_ASSIGN_OR_RETURN(const std::optional<int> id, FindId(files, taken, hash));
  if (id) return *id;
  const int last = std::max(kFirstId - 1, taken.empty() ? 0 : taken.back());
  // Kafka's wire format has four bytes for an id.
  if (last == std::numeric_limits<int32_t>::max()) {
    return Fail(ErrorKind::kLimit, "the store has reached the highest schema id, {}", last);
  }
  files.Put(IdPath(last + 1), ToPrettyJson(Json::Object({{"context", *holder.context},
                                                         {"subject", holder.subject},
                                                         {"version", *holder.version},
                                                         {"hash", hash}})));
  return last + 1;
}

}  // namespace weir::store
