#include "hub/import_table.h"

#include <ctime>

#include "base/text.h"
#include "connectors/read_table.h"
#include "store/metadata.h"

namespace weir::hub {
namespace {

namespace fs = std::filesystem;
using connectors::SourceTable;

Json Utf8OrNull(const std::string& text) { return text.empty() || !IsUtf8(text) ? Json() : text; }

// A table inside the store's folder moves with it, so its place is given from there.
std::string PortableLocation(const std::string& location, const fs::path& root) {
  const std::string prefix = root.string() + '/';
  return location.starts_with(prefix) ? location.substr(prefix.size()) : location;
}

Json MetadataOf(const SourceTable& table) {
  const Json source = Json::Object({
      {"tableFormat", ToUpper(table.platform)},
      {"location", Utf8OrNull(table.location)},
      {"provider", table.platform},
      {"importedAt", store::Timestamp(std::time(nullptr))},
      {"lastModified", table.modified_ms ? store::Timestamp(*table.modified_ms / 1000) : Json()},
      {"tableId", Utf8OrNull(table.id)},
  });
  return Json::Object({{"description", Utf8OrNull(table.description)}, {"sourceInfo", source}});
}

// bronze/orders and silver/orders have the same name by default, and are not versions of each
// other.
Status RequireSameTable(const store::Store& store, const store::Subject& subject,
                        const SourceTable& table) {
  WEIR_ASSIGN_OR_RETURN(const store::Version latest, store.Read(subject, subject.versions.back()));
  const std::string& id = latest.metadata["sourceInfo"]["tableId"].text();
  const std::string& location = latest.metadata["sourceInfo"]["location"].text();
  if (location.empty() || location == table.location || (!id.empty() && id == table.id)) return {};
  return Fail(ErrorKind::kConflict,
              "'{}' was imported from another table, {}; say with --subject where this one goes",
              subject.DisplayName(), location);
}

Result<store::Reference> NameOf(const ImportRequest& request, const SourceTable& table) {
  Result<store::Reference> name = store::ParseSubjectName(request.subject.value_or(table.name));
  // What a table calls itself is a name and no more: it cannot choose a context.
  if (!request.subject && (!name || name->context)) {
    return Invalid("{}: the table's own name cannot be a subject; give one with --subject",
                   request.source.string());
  }
  if (name && !name->context) name->context = table.platform;
  return name;
}

}  // namespace

Result<Registration> ImportTable(const ImportRequest& request) {
  // The lock comes first: of two imports of one table, the later must also read the later state.
  WEIR_ASSIGN_OR_RETURN(store::Writer writer, store::Writer::Begin(request.store, request.branch));
  WEIR_ASSIGN_OR_RETURN(SourceTable table, connectors::ReadTable(request.source));
  table.location = PortableLocation(table.location, writer.store().root());
  WEIR_ASSIGN_OR_RETURN(const store::Reference name, NameOf(request, table));

  WEIR_ASSIGN_OR_RETURN(const auto existing, writer.store().Candidates(name));
  store::Subject subject;
  if (existing.empty()) {
    WEIR_ASSIGN_OR_RETURN(subject, writer.NewSubject(table.platform, *name.context, name.subject));
  } else {
    subject = existing.front();
    if (!request.subject) WEIR_RETURN_IF_ERROR(RequireSameTable(writer.store(), subject, table));
  }

  Candidate candidate{
      .kind = Candidate::Kind::kObservation, .mode = request.mode, .metadata = MetadataOf(table)};
  candidate.document = std::move(table.schema);
  WEIR_ASSIGN_OR_RETURN(
      Registration result,
      request.dry_run
          ? StageVersion(writer, std::move(subject), std::move(candidate))
          : RegisterVersion(std::move(writer), std::move(subject), std::move(candidate)));
  result.warnings = std::move(table.warnings);
  return result;
}

}  // namespace weir::hub
