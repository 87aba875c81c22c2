#include "store/ids.h"

#include <algorithm>
#include <limits>

#include "store/layout.h"
#include "store/sha256.h"

namespace weir::store {
namespace {

// The highest id in a folder of thousands, or 0.
Result<int> HighestIn(const Snapshot& files, const std::string& folder) {
  WEIR_ASSIGN_OR_RETURN(Listing top, files.List(folder));
  std::erase_if(top.folders, [](const auto& name) { return name != "0" && !ParsePositive(name); });
  std::ranges::sort(top.folders, std::greater(), IdOfPath);
  int highest = 0;
  for (const std::string& thousand : top.folders) {
    WEIR_ASSIGN_OR_RETURN(const Listing listing, files.List(Format("{}/{}", folder, thousand)));
    for (const std::string& name : listing.files) highest = std::max(highest, IdOfPath(name));
    if (highest > 0) break;
  }
  return highest;
}

Result<int> LastId(const Snapshot& files) {
  std::vector<std::string> folders = {std::string(kIdFolder), std::string(kReservedIdFolder)};
  WEIR_ASSIGN_OR_RETURN(const Listing contexts, files.List(std::string(kContextIdFolder)));
  for (const std::string& context : contexts.folders) {
    folders.push_back(Format("{}/{}", kContextIdFolder, context));
  }
  int last = kFirstId - 1;
  for (const std::string& folder : folders) {
    WEIR_ASSIGN_OR_RETURN(const int highest, HighestIn(files, folder));
    last = std::max(last, highest);
  }
  return last;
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

int IdOfPath(std::string_view path) {
  return ParsePositive(path.substr(path.rfind('/') + 1)).value_or(0);
}

int IdRecord::id() const { return IdOfPath(path); }

bool IdRecord::is_global() const { return !path.starts_with(kContextIdFolder); }

Result<IdRecord> FindId(const Snapshot& files, int id, std::string_view context) {
  for (const std::string_view scope : {context, std::string_view()}) {
    Result<IdRecord> record = ReadIdRecord(files, IdPath(id, scope));
    if (record || record.error().kind != ErrorKind::kNotFound) return record;
  }
  return Fail(ErrorKind::kNotFound, "the store has no schema with the id {}", id);
}

Result<std::vector<IdRecord>> IdsOf(const Snapshot& files, std::string_view hash,
                                    std::optional<std::string_view> context) {
  std::vector<IdRecord> records;
  WEIR_ASSIGN_OR_RETURN(const auto paths, files.Search(Table::kContents, HashKey(hash)));
  for (const std::string& path : paths) {
    Result<IdRecord> record =
        context ? FindId(files, IdOfPath(path), *context) : ReadIdRecord(files, path);
    if (!record && record.error().kind == ErrorKind::kNotFound) continue;
    WEIR_RETURN_IF_ERROR(record);
    if (record->path == path && record->hash.starts_with(hash)) records.push_back(*record);
  }
  // A context's own come first: its producers have them in their messages.
  std::ranges::sort(records, {}, [&](const IdRecord& record) {
    return std::pair(record.is_global() == context.has_value(), record.id());
  });
  return records;
}

Result<int> NextId(const Snapshot& files, int count) {
  WEIR_ASSIGN_OR_RETURN(const int last, files.last_id() ? *files.last_id() : LastId(files));
  // Kafka's wire format has four bytes for an id.
  constexpr int kHighest = std::numeric_limits<int32_t>::max();
  if (last > kHighest - count) {
    return Fail(ErrorKind::kLimit, "the store has reached the highest schema id, {}", kHighest);
  }
  return last + 1;
}

Result<int> AssignId(Snapshot& files, const Content& content, const Reference& holder) {
  const std::string hash = ContentHash(content);
  WEIR_ASSIGN_OR_RETURN(const auto known, IdsOf(files, hash, *holder.context));
  if (!known.empty()) return known.front().id();
  WEIR_ASSIGN_OR_RETURN(const int id, NextId(files));
  files.Put(IdPath(id), IdRecordText({.holder = holder, .hash = hash}));
  files.set_last_id(id);
  return id;
}

}  // namespace weir::store
