#include "hub/graph/outline.h"

#include <algorithm>

#include "base/text.h"
#include "compare/documents.h"
#include "hub/stored_imports.h"
#include "policy/pii/detect.h"
#include "schema/parts.h"
#include "schema/spelling.h"
#include "store/sha256.h"

namespace weir::hub {
namespace {

bool IsPiiTag(const std::string& tag) {
  const std::string lower = ToLower(tag);
  if (lower.ends_with("false") || lower.starts_with("no")) return false;
  return lower.starts_with("pii") || lower.ends_with("pii");
}

std::vector<Outline::Column> ColumnsIn(const Schema& schema) {
  const FlatParts flat = FlattenParts(schema);
  std::vector<Outline::Column> columns;
  for (const FlatPart& part : flat.parts) {
    const std::string prefix = schema.parts.empty() ? "" : part.name + '.';
    for (const auto& [path, field, type] : part.fields) {
      columns.push_back({
          .path = path.empty() && !prefix.empty() ? part.name : prefix + path,
          .part_length = path.empty() ? 0 : prefix.size(),
          .is_of_first_part = &part == &flat.parts.front(),
          .type = TypeName(*type),
          .nullable = field != nullptr && field->nullable,
          .has_pii_tag = field != nullptr && std::ranges::any_of(field->tags, IsPiiTag),
      });
    }
  }
  return columns;
}

void MarkPii(const Schema& schema, std::vector<Outline::Column>& columns) {
  std::map<std::string, std::string> kinds;
  for (policy::PiiField& found : policy::DetectPii(schema)) {
    kinds[found.part.empty() ? found.path : found.part + '.' + found.path] = std::move(found.kind);
  }
  for (Outline::Column& column : columns) {
    if (const auto kind = kinds.find(column.path); kind != kinds.end()) {
      column.pii_kind = kind->second;
    }
  }
}

std::string HashOfShape(const std::vector<Outline::Column>& columns) {
  std::vector<std::string> lines;
  lines.reserve(columns.size());
  for (const Outline::Column& column : columns) {
    lines.push_back(ToJson(Json::Array({column.path, column.type, column.nullable})));
  }
  std::ranges::sort(lines);
  return store::Sha256(Join(lines, "\n"));
}

Result<Outline> DrawOutline(const store::Store& store, const store::Version& version,
                            const store::Version* previous, bool with_columns) {
  const Result<Document> document = ReadStored(store, version);
  if (!document && document.error().kind == ErrorKind::kIo) {
    return std::unexpected(document.error());
  }
  if (!document) return Outline{.fault = document.error().message};
  std::vector<Outline::Column> columns = ColumnsIn(document->schema);
  Outline outline{.hash = HashOfShape(columns)};
  if (with_columns) {
    MarkPii(document->schema, columns);
    outline.columns = std::move(columns);
  }
  if (previous == nullptr) return outline;
  const Result<Comparison> comparison =
      ReadStored(store, *previous).and_then([&](const Document& before) {
        return CompareDocuments(before, *document);
      });
  outline.reads_previous = comparison && comparison->verdict.backward;
  outline.is_read_by_previous = comparison && comparison->verdict.forward;
  return outline;
}

}  // namespace

Result<std::shared_ptr<const Outline>> Outlines::Of(const store::Store& store,
                                                    const store::Version& version,
                                                    const store::Version* previous,
                                                    bool with_columns) {
  // With the text's hash, in case someone has gone round the gate.
  const std::string key =
      Format("{} {} {} {}", version.path, std::hash<std::string>()(version.text),
             previous != nullptr ? std::hash<std::string>()(previous->text) : 0, with_columns);
  if (const auto known = earlier_.find(key); known != earlier_.end()) {
    return recent_[key] = known->second;
  }
  WEIR_ASSIGN_OR_RETURN(Outline outline, DrawOutline(store, version, previous, with_columns));
  return recent_[key] = std::make_shared<const Outline>(std::move(outline));
}

}  // namespace weir::hub
