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

Result<std::optional<int>> FindId(const Snapshot& files, const std::vector<int>& taken,
                                  const std::string& hash) {
  for (const int id : taken) {
    WEIR_ASSIGN_OR_RETURN(const Json record, files.ReadObject(IdPath(id)));
    if (record["hash"].text() == hash) return id;
  }
  return std::nullopt;
}

}  // namespace

std::string ContentHash(const Content& content) {
  std::string text = content.format + '\n' + content.normalized_text;
  for (const auto& [name, target] : content.dependencies) {
    text += '\n' + ToJson(Json::Array({name, *target.context, target.subject, *target.version}));
  }
  return Sha256(text);
}

Result<IdRecord> ReadIdRecord(const Snapshot& files, const std::string& path) {
  WEIR_ASSIGN_OR_RETURN(const Json record, files.ReadObject(path));
  const std::optional<int> version = ParsePositive(record["version"].text());
  if (!record["context"].is_string() || !record["subject"].is_string() || !version ||
      !record["hash"].is_string()) {
    return Invalid("{}: an id's file needs a context, a subject, a version and a hash", path);
  }
  return IdRecord{
      path, {record["context"].text(), record["subject"].text(), version}, record["hash"].text()};
}

std::string IdRecordText(const IdRecord& record) {
  return ToPrettyJson(Json::Object({{"context", *record.holder.context},
                                    {"subject", record.holder.subject},
                                    {"version", *record.holder.version},
                                    {"hash", record.hash}}));
}

Result<std::optional<Reference>> FindHolder(const Snapshot& files, const Content& content) {
  WEIR_ASSIGN_OR_RETURN(const std::vector<int> taken, TakenIds(files));
  WEIR_ASSIGN_OR_RETURN(const std::optional<int> id, FindId(files, taken, ContentHash(content)));
  if (!id) return std::nullopt;
  return ReadIdRecord(files, IdPath(*id)).transform([](const IdRecord& r) { return r.holder; });
}

Result<int> AssignId(Snapshot& files, const Content& content, const Reference& holder) {
  const std::string hash = ContentHash(content);
  WEIR_ASSIGN_OR_RETURN(const std::vector<int> taken, TakenIds(files));
  WEIR_ASSIGN_OR_RETURN(const std::optional<int> id, FindId(files, taken, hash));
  if (id) return *id;
  const int last = std::max(kFirstId - 1, taken.empty() ? 0 : taken.back());
  // Kafka's wire format has four bytes for an id.
  if (last == std::numeric_limits<int32_t>::max()) {
    return Fail(ErrorKind::kLimit, "the store has reached the highest schema id, {}", last);
  }
  files.Put(IdPath(last + 1), IdRecordText({.holder = holder, .hash = hash}));
  return last + 1;
}

}  // namespace weir::store
