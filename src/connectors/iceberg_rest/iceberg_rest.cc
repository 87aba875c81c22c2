#include "connectors/iceberg_rest/iceberg_rest.h"

#include <algorithm>
#include <set>

#include "connectors/common/table_files.h"
#include "connectors/iceberg_rest/catalog.h"
#include "formats/common/reading.h"
#include "formats/iceberg/metadata.h"

namespace weir::connectors::iceberg_rest {
namespace {

constexpr auto kRelations = std::to_array({Relation::kTable, Relation::kView});
constexpr std::string_view kEtagMark = "etag ";
constexpr size_t kDeepestNamespace = 32;

bool IsMissing(const Error& error) { return error.kind == ErrorKind::kNotFound; }

Name WithoutCatalog(const Name& name) { return {name.begin() + 1, name.end()}; }

std::string MarkOf(const Loaded& loaded) {
  return loaded.etag.empty() ? WithoutPassword(loaded.metadata_location)
                             : Format("{}{}", kEtagMark, loaded.etag);
}

// Of the properties only these two are taken: others can hold credentials.
Result<SourceObject> ObjectOf(const Name& name, Relation relation, const Loaded& loaded) {
  const Json& metadata = loaded.metadata;
  WEIR_ASSIGN_OR_RETURN(const Json schema, SchemaIn(metadata));
  const bool is_view = relation == Relation::kView;
  return SourceObject{.name = name,
                      .format = SchemaFormat::kIceberg,
                      .text = ToPrettyJson(schema),
                      .table_type = is_view ? "VIEW" : "TABLE",
                      .table_format = "ICEBERG",
                      .location = metadata["location"].text(),
                      .id = metadata[is_view ? "view-uuid" : "table-uuid"].text(),
                      .modified_ms = metadata["last-updated-ms"].AsInt(),
                      .description = metadata["properties"]["comment"].text(),
                      .owner = metadata["properties"]["owner"].text(),
                      .mark = MarkOf(loaded)};
}

class CatalogScanner {
 public:
  CatalogScanner(Catalog& catalog, Scan& scan) : catalog_(catalog), scan_(scan) {}

  Status ReadNamed() {
    for (const Name& name : scan_.Named()) {
      if (name.size() < 3 || name.front() != catalog_.name()) continue;
      scan_.Expect(1);
      WEIR_ASSIGN_OR_RETURN(const bool is_table, Read(name, Relation::kTable));
      if (!is_table) WEIR_RETURN_IF_ERROR(Read(name, Relation::kView));
    }
    return {};
  }

  Status ReadAll() {
    WEIR_ASSIGN_OR_RETURN(const std::vector<Name> top, catalog_.Namespaces({}));
    // A namespace sorts after its parent, so those that are inserted are still to come.
    std::set<Name> spaces(top.begin(), top.end());
    for (const Name& space : spaces) {
      Name name = space;
      name.insert(name.begin(), catalog_.name());
      if (!scan_.WantsAnyBelow(name)) continue;
      if (space.size() > kDeepestNamespace) {
        return Fail(ErrorKind::kLimit, "namespaces are nested beyond the limit of {} levels",
                    kDeepestNamespace);
      }
      WEIR_RETURN_IF_ERROR(ReadNamespace(name));
      const Result<std::vector<Name>> below = catalog_.Namespaces(space);
      if (below) {
        spaces.insert(below->begin(), below->end());
      } else if (below.error().kind != ErrorKind::kInvalid) {  // as from a server without nesting
        WEIR_RETURN_IF_ERROR(Report(name, below.error()));
      }
    }
    return {};
  }

 private:
  // What was dropped since it was listed is no failure.
  Status Report(const Name& name, const Error& error) {
    if (IsMissing(error) || !failed_.insert(name).second) return {};
    return scan_.Failed(name, error);
  }

  Status ReadNamespace(const Name& space) {
    for (const Relation relation : kRelations) {
      Result<std::vector<std::string>> names = catalog_.List(WithoutCatalog(space), relation);
      if (!names) return Report(space, names.error());
      std::erase_if(*names, [&](const auto& name) { return !scan_.Wants(Below(space, name)); });
      scan_.Expect(names->size());
      for (const std::string& name : *names) {
        WEIR_RETURN_IF_ERROR(Read(Below(space, name), relation));
      }
    }
    return {};
  }

  // Nothing if it is as it was last recorded.
  Result<std::optional<SourceObject>> Fetch(const Name& name, Relation relation) {
    const Name path = WithoutCatalog(name);
    const std::string last = scan_.LastMark(name);
    const std::string etag = last.starts_with(kEtagMark) ? last.substr(kEtagMark.size()) : "";
    WEIR_ASSIGN_OR_RETURN(auto loaded, catalog_.LoadIfChanged(path, relation, etag));
    if (scan_.IsUnchanged(name, loaded ? MarkOf(*loaded) : last)) return std::nullopt;
    if (loaded) return ObjectOf(name, relation, *loaded);
    WEIR_ASSIGN_OR_RETURN(const Loaded again, catalog_.Load(path, relation));
    return ObjectOf(name, relation, again);
  }

  // False if there is no such thing.
  Result<bool> Read(const Name& name, Relation relation) {
    Result<std::optional<SourceObject>> object = Fetch(name, relation);
    if (!object) {
      WEIR_RETURN_IF_ERROR(Report(name, object.error()));
      return !IsMissing(object.error());
    }
    if (auto& changed = *object) WEIR_RETURN_IF_ERROR(scan_.Found(*std::move(changed)));
    return true;
  }

  Catalog& catalog_;
  Scan& scan_;
  std::set<Name> failed_;
};

class IcebergRestConnector : public Connector {
 public:
  explicit IcebergRestConnector(Catalog catalog) : catalog_(std::move(catalog)) {}

  std::string Origin() const override { return catalog_.Origin(); }

  Result<std::vector<std::string>> List(const Name& parent) override {
    WEIR_RETURN_IF_ERROR(catalog_.Connect());
    if (parent.empty()) return std::vector{catalog_.name()};
    if (parent.front() != catalog_.name()) {
      return Fail(ErrorKind::kNotFound, "its only catalog is {}", catalog_.name());
    }
    const Name space = WithoutCatalog(parent);
    std::set<std::string> names;
    for (const Relation relation : kRelations) {
      if (space.empty()) break;
      WEIR_ASSIGN_OR_RETURN(const auto listed, catalog_.List(space, relation));
      names.insert(listed.begin(), listed.end());
    }
    const Result<std::vector<Name>> below = catalog_.Namespaces(space);
    if (space.empty() || (!below && below.error().kind != ErrorKind::kInvalid)) {
      WEIR_RETURN_IF_ERROR(below);
    }
    for (const Name& each : below.value_or(std::vector<Name>())) names.insert(each[space.size()]);
    return std::vector(names.begin(), names.end());
  }

  Status Discover(Scan& scan) override {
    WEIR_RETURN_IF_ERROR(catalog_.Connect());
    CatalogScanner scanner(catalog_, scan);
    return scan.Named().empty() ? scanner.ReadAll() : scanner.ReadNamed();
  }

  // A listing may leave out what the caller may not see, or skip a name as its pages shift.
  Result<bool> IsGone(const Name& object) override {
    if (object.size() < 3 || object.front() != catalog_.name()) return true;
    for (const Relation relation : kRelations) {
      const Result<Loaded> loaded = catalog_.Load(WithoutCatalog(object), relation);
      if (loaded) return false;
      if (!IsMissing(loaded.error())) return std::unexpected(loaded.error());
    }
    return true;
  }

 private:
  Catalog catalog_;
};

}  // namespace

Result<std::unique_ptr<Connector>> Open(const Access& access) {
  WEIR_ASSIGN_OR_RETURN(Catalog catalog, Catalog::Open(access));
  return std::make_unique<IcebergRestConnector>(std::move(catalog));
}

Result<Json> SchemaIn(const Json& metadata) {
  WEIR_ASSIGN_OR_RETURN(const Json* current, iceberg::CurrentSchema(metadata));
  Json schema = MembersExcept(*current, {"schema-id", "identifier-field-ids"});
  std::vector<Json> keys = (*current)["identifier-field-ids"].items();
  std::ranges::sort(keys, {}, &Json::AsInt);  // to Iceberg they are a set
  if (!keys.empty()) schema.Add("identifier-field-ids", Json::Array(std::move(keys)));
  return schema;
}

}  // namespace weir::connectors::iceberg_rest
