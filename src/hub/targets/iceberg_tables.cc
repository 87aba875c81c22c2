#include "hub/targets/iceberg_tables.h"

#include <algorithm>
#include <ranges>

#include "connectors/iceberg_rest/evolution.h"
#include "connectors/iceberg_rest/fields.h"
#include "connectors/iceberg_rest/iceberg_rest.h"
#include "formats/iceberg/iceberg.h"
#include "hub/discovery/record.h"
#include "hub/stored_imports.h"
#include "schema/walk.h"

namespace weir::hub::targets {
namespace {

namespace rest = connectors::iceberg_rest;

Result<rest::Wish> WishOf(const Document& document, const Config& config, bool is_own) {
  if (is_own && document.format == SchemaFormat::kIceberg) {
    return rest::Wish{.schema = document.source, .is_exact = true};
  }
  WEIR_ASSIGN_OR_RETURN(const Rewritten mapped, MapTypes(document.schema, config.type_mappings,
                                                         SchemaFormat::kIceberg, {}));
  WEIR_ASSIGN_OR_RETURN(const Conversion written, iceberg::Write(mapped.schema));
  rest::Wish wish;
  WEIR_ASSIGN_OR_RETURN(wish.schema, ParseJson(written.text));
  for (const FlatField& row : Flatten(document.schema).fields) {
    if (row.field != nullptr) wish.aliases[row.path] = row.field->aliases;
  }
  return wish;
}

// One table's way to a version. Every write is conditional on the state that it was planned from,
// so after any answer, or none, it is safe to load the table and plan again.
class TableDeployment {
 public:
  TableDeployment(const store::Store& store, rest::Catalog& catalog, rest::Wish wish,
                  Assignment& assignment)
      : store_(store),
        catalog_(catalog),
        wish_(std::move(wish)),
        assignment_(assignment),
        status_(assignment.status),
        table_(connectors::NameOfSubject(status_.name)),
        seen_version_(assignment.version.subject.settings[kDiscoveryKey]["version"].AsInt()) {
    table_.erase(table_.begin());
  }

  Status Run(bool dry_run, const net::ConnectionOptions& retries) {
    std::optional<Status> written;
    for (int failures = 0;;) {
      WEIR_ASSIGN_OR_RETURN(const Json metadata, Load());
      WEIR_ASSIGN_OR_RETURN(const rest::Evolution plan, Plan(metadata));
      status_.notes = plan.notes;
      for (const std::string& refusal : plan.refusals) status_.Mark(State::kConflict, refusal);
      if (plan.refusals.empty() && plan.changes.empty()) {
        status_.state = State::kInSync;
        status_.deployed = written.has_value();
        return {};
      }
      status_.changes = plan.changes;
      if (dry_run || !plan.refusals.empty()) return {};
      if (written && *written) return Invalid("the catalog took the change, and does not show it");
      if (written && failures >= retries.attempts)
        return Fail(ErrorKind::kIo, "{}", written->error().message);
      written = metadata.is_null() ? Create(plan) : Commit(metadata, plan);
      if (*written) continue;
      const ErrorKind kind = written->error().kind;
      if (kind != ErrorKind::kConflict && kind != ErrorKind::kIo) return *written;
      net::AwaitRetry(retries, ++failures);
    }
  }

 private:
  // Null if there is no such table.
  Result<Json> Load() {
    Result<rest::Loaded> loaded = catalog_.Load(table_, rest::Relation::kTable);
    if (loaded) return std::move(loaded->metadata);
    if (loaded.error().kind != ErrorKind::kNotFound) {
      return Fail(ErrorKind::kIo, "{}", loaded.error().message);
    }
    if (!seen_version_ || assignment_.is_listed) return Json();
    return Invalid("the catalog has no such table now; list it in 'icebergTables' to create it");
  }

  // Shares the ids of the version that the table is at, or else was last seen at. False if it has
  // left that for a schema that the store does not know.
  Result<bool> ShareIds(const Json& metadata) {
    const store::Subject& subject = assignment_.version.subject;
    WEIR_ASSIGN_OR_RETURN(const Json schema, rest::SchemaIn(metadata));
    WEIR_ASSIGN_OR_RETURN(const Reading live, iceberg::Read(schema));
    wish_.shared_ids.clear();
    for (const int number : std::views::reverse(subject.versions)) {
      if (number < seen_version_.value_or(0)) break;
      WEIR_ASSIGN_OR_RETURN(const store::Version version, store_.Read(subject, number));
      WEIR_ASSIGN_OR_RETURN(const Document stored, ReadStored(store_, version));
      WEIR_ASSIGN_OR_RETURN(const auto differences, Differences(stored, live));
      if (differences.empty() || number == seen_version_) {
        wish_.shared_ids = rest::IdsIn(stored.source);
      }
      if (differences.empty()) return true;
    }
    return !seen_version_;
  }

  Result<rest::Evolution> Plan(const Json& metadata) {
    if (metadata.is_null() || !wish_.is_exact) return rest::Evolve(metadata, wish_);
    WEIR_ASSIGN_OR_RETURN(const bool is_known, ShareIds(metadata));
    WEIR_ASSIGN_OR_RETURN(rest::Evolution plan, rest::Evolve(metadata, wish_));
    if (is_known || (plan.changes.empty() && plan.refusals.empty())) return plan;
    return Invalid("the table has changed too since v{}; 'weir import --adopt' takes its side",
                   seen_version_.value_or(0));
  }

  Status Create(const rest::Evolution& plan) {
    Json properties = Json::Object();
    if (plan.format_version > 2)
      properties.Add("format-version", Format("{}", plan.format_version));
    const Json& description = assignment_.version.metadata["description"];
    if (!description.text().empty()) properties.Add("comment", description);
    return catalog_.CreateTable(
        table_, Json::Object({{"schema", plan.schema}, {"properties", std::move(properties)}}));
  }

  Status Commit(const Json& metadata, const rest::Evolution& plan) {
    Json requirements = Json::Array();
    const auto require = [&](const char* type, const char* key, const Json& value) {
      if (!value.is_null()) requirements.Push(Json::Object({{"type", type}, {key, value}}));
    };
    require("assert-table-uuid", "uuid", metadata["table-uuid"]);
    require("assert-current-schema-id", "current-schema-id", metadata["current-schema-id"]);
    require("assert-last-assigned-field-id", "last-assigned-field-id", metadata["last-column-id"]);
    require("assert-default-spec-id", "default-spec-id", metadata["default-spec-id"]);
    require("assert-default-sort-order-id", "default-sort-order-id",
            metadata["default-sort-order-id"]);
    int64_t last_schema_id = 0;
    for (const Json& schema : metadata["schemas"].items()) {
      last_schema_id = std::max(last_schema_id, schema["schema-id"].AsInt().value_or(0));
    }
    Json schema = plan.schema;
    schema.Set("schema-id", last_schema_id + 1);
    constexpr int kJustAdded = -1;
    return catalog_.Commit(
        table_, std::move(requirements),
        Json::Array({Json::Object({{"action", "add-schema"},
                                   {"schema", std::move(schema)},
                                   {"last-column-id", plan.last_column_id}}),
                     Json::Object({{"action", "set-current-schema"}, {"schema-id", kJustAdded}})}));
  }

  const store::Store& store_;
  rest::Catalog& catalog_;
  rest::Wish wish_;
  const Assignment& assignment_;
  TargetStatus& status_;
  connectors::Name table_;
  const std::optional<int64_t> seen_version_;  // in the subject's own source
};

}  // namespace

Result<const Source*> SourceOfTable(const Assignment& assignment, const Config& config) {
  const std::string& table = assignment.status.name;
  if (connectors::NameOfSubject(table).size() < 3) {
    return Invalid("a table is named catalog.namespace.table");
  }
  std::vector<const Source*> sources = CatalogsOf(table, config);
  if (!assignment.is_listed) {
    std::erase_if(sources, [&](const Source* each) { return !IsOwnVersion(assignment, *each); });
  }
  if (sources.size() == 1) return sources.front();
  return Invalid("{} source of type iceberg-rest has the catalog '{}'",
                 sources.empty() ? "no" : "more than one",
                 connectors::NameOfSubject(table).front());
}

bool IsOwnVersion(const Assignment& assignment, const Source& source) {
  const store::Subject& subject = assignment.version.subject;
  return subject.name == assignment.status.name && subject.context == source.context();
}

Result<rest::Catalog*> IcebergTables::CatalogOf(const Source& source) {
  auto found = catalogs_.find(source.name);
  if (found == catalogs_.end()) {
    Result<rest::Catalog> catalog =
        connectors::Access::Of(source, {store_.root()}).and_then(rest::Catalog::Open);
    if (const Status connected = catalog ? catalog->Connect() : Status(); !connected) {
      catalog = std::unexpected(connected.error());
    }
    found = catalogs_.emplace(source.name, std::move(catalog)).first;
  }
  if (found->second) return &*found->second;
  return Fail(ErrorKind::kIo, "{}: {}", source.name, found->second.error().message);
}

Status IcebergTables::Deploy(Assignment& assignment) {
  WEIR_ASSIGN_OR_RETURN(const Source* source, SourceOfTable(assignment, config_));
  WEIR_ASSIGN_OR_RETURN(const Document document, ReadStored(store_, assignment.version));
  WEIR_ASSIGN_OR_RETURN(rest::Wish wish,
                        WishOf(document, config_, IsOwnVersion(assignment, *source)));
  const std::string prefix = assignment.status.name + ".";
  for (const std::string& column : options_.drop_columns) {
    if (column.starts_with(prefix)) wish.droppable.insert(column.substr(prefix.size()));
  }
  WEIR_ASSIGN_OR_RETURN(rest::Catalog * catalog, CatalogOf(*source));
  return TableDeployment(store_, *catalog, std::move(wish), assignment)
      .Run(options_.dry_run, {.attempts = source->connector()->attempts});
}

}  // namespace weir::hub::targets
