#include <cstdlib>

#include "connectors/ddl/hive_table.h"
#include "connectors/glue/api.h"
#include "connectors/glue/glue.h"

namespace weir::connectors::glue {
namespace {

ddl::Parameters ParametersOf(const Json& holder) {
  ddl::Parameters parameters;
  for (const auto& [key, value] : holder["Parameters"].members()) parameters[key] = value.text();
  return parameters;
}

// Iceberg keeps the columns that it has dropped, and notes which are required.
std::vector<ddl::Column> ColumnsOf(const Json& list) {
  std::vector<ddl::Column> columns;
  for (const Json& column : list.items()) {
    const Json& notes = column["Parameters"];
    if (notes["iceberg.field.current"].text() == "false") continue;
    columns.push_back({.name = column["Name"].text(),
                       .type = column["Type"].text(),
                       .comment = column["Comment"].text(),
                       .required = notes["iceberg.field.optional"].text() == "false"});
  }
  return columns;
}

ddl::HiveTable HiveTableOf(const Name& name, const Json& table) {
  const Json& storage = table["StorageDescriptor"];
  return {.definition = {.name = {name[1], name[2]},
                         .comment = table["Description"].text(),
                         .columns = ColumnsOf(storage["Columns"]),
                         .partition_columns = ColumnsOf(table["PartitionKeys"])},
          .parameters = ParametersOf(table),
          .serde = storage["SerdeInfo"]["SerializationLibrary"].text(),
          .serde_parameters = ParametersOf(storage["SerdeInfo"]),
          .type = table["TableType"].text(),
          .location = storage["Location"].text(),
          .owner = table["Owner"].text()};
}

// Seconds, perhaps with a fraction or an exponent: 1.7E9.
std::optional<int64_t> MillisecondsOf(const Json& time) {
  constexpr double kYear10000 = 2.534e11;
  const double seconds = time.is_number() ? std::strtod(time.text().c_str(), nullptr) : 0;
  if (seconds <= 0 || seconds > kYear10000) return std::nullopt;
  return static_cast<int64_t>(seconds * 1000);
}

class TablesConnector : public Connector {
 public:
  TablesConnector(aws::Service glue, const Access& access)
      : glue_(std::move(glue)),
        catalog_id_(access.Value("catalogId")),
        catalog_(access.Value("catalog", catalog_id_.empty() ? "glue" : catalog_id_)) {}

  // Accounts share an endpoint, so the catalog's name has to tell them apart.
  std::string Origin() const override { return net::WithPath(glue_.url(), {catalog_}); }

  Result<std::vector<std::string>> List(const Name& parent) override {
    if (parent.size() > 2 || (!parent.empty() && parent[0] != catalog_)) return {};
    if (parent.size() == 2) {
      return glue_.Names("GetTables", Paged(Input(parent)), "TableList", "Name");
    }
    WEIR_ASSIGN_OR_RETURN(auto databases, Databases());
    return parent.empty() ? std::vector{catalog_} : std::move(databases);
  }

  Status Discover(Scan& scan) override {
    if (!scan.Named().empty()) return DiscoverNamed(scan);
    WEIR_ASSIGN_OR_RETURN(const auto databases, Databases());
    for (const std::string& database : databases) {
      const Name parent = {catalog_, database};
      if (scan.WantsAnyBelow(parent)) WEIR_RETURN_IF_ERROR(DiscoverIn(parent, scan));
    }
    return {};
  }

  // Lake Formation leaves out of a listing what the caller may not see.
  Result<bool> IsGone(const Name& object) override {
    if (!IsOurs(object)) return true;
    const Result<Json> answer = glue_.Call("GetTable", Input(object));
    if (answer || answer.error().kind == ErrorKind::kUnsupported) return false;
    if (answer.error().kind == ErrorKind::kNotFound) return true;
    return std::unexpected(answer.error());
  }

 private:
  bool IsOurs(const Name& table) const { return table.size() == 3 && table[0] == catalog_; }

  Json Input(const Name& name) const {
    Json input = Json::Object();
    if (!catalog_id_.empty()) input.Add("CatalogId", catalog_id_);
    if (name.size() > 1) input.Add("DatabaseName", name[1]);
    if (name.size() > 2) input.Add("Name", name[2]);
    return input;
  }

  Result<std::vector<std::string>> Databases() {
    return glue_.Names("GetDatabases", Paged(Input({})), "DatabaseList", "Name");
  }

  Status DiscoverNamed(Scan& scan) {
    scan.Expect(scan.Named().size());
    for (const Name& name : scan.Named()) {
      if (!IsOurs(name)) continue;
      const Result<Json> answer = glue_.Call("GetTable", Input(name));
      if (answer) {
        // Glue finds a table by any letter case, which must not make a second subject of it.
        const Json& table = (*answer)["Table"];
        if (table["Name"].text() == name[2]) WEIR_RETURN_IF_ERROR(Report(name, table, scan));
      } else if (answer.error().kind != ErrorKind::kNotFound) {
        WEIR_RETURN_IF_ERROR(scan.Failed(name, answer.error()));
      }
    }
    return {};
  }

  Status DiscoverIn(const Name& database, Scan& scan) {
    Status reported;
    const Status listed =
        glue_.ForEach("GetTables", Paged(Input(database)), "TableList", [&](const Json& table) {
          const Name name = Below(database, table["Name"].text());
          if (!scan.Wants(name)) return Status();
          scan.Expect(1);
          return reported = Report(name, table, scan);
        });
    return listed || !reported ? reported : scan.Failed(database, listed.error());
  }

  Status Report(const Name& name, const Json& listed, Scan& scan) {
    Result<SourceObject> object = Read(name, listed, scan);
    return object ? scan.Found(*std::move(object)) : scan.Failed(name, object.error());
  }

  Result<SourceObject> Read(const Name& name, const Json& listed, Scan& scan) {
    WEIR_ASSIGN_OR_RETURN(const Json entry, In("the table that it links to", Resolve(listed)));
    ddl::HiveTable table = HiveTableOf(name, entry);
    const Json& reference = entry["StorageDescriptor"]["SchemaReference"];
    if (table.definition.columns.empty() && reference.is_object()) {
      WEIR_RETURN_IF_ERROR(In("its schema in the registry", ReadRegistered(reference, table)));
    }
    WEIR_ASSIGN_OR_RETURN(SourceObject object, ddl::Describe(catalog_, std::move(table), scan));
    if (const auto time = MillisecondsOf(entry["UpdateTime"])) object.modified_ms = time;
    return object;
  }

  // A resource link may come without its target's columns.
  Result<Json> Resolve(const Json& table) {
    const Json& target = table["TargetTable"];
    if (!target.is_object() || !table["StorageDescriptor"]["Columns"].items().empty()) return table;
    if (target["Region"].is_string() && target["Region"].text() != glue_.region()) {
      return Fail(ErrorKind::kUnsupported, "it is in another region");
    }
    Json input = Input({catalog_, target["DatabaseName"].text(), target["Name"].text()});
    if (target["CatalogId"].is_string()) input.Set("CatalogId", target["CatalogId"]);
    WEIR_ASSIGN_OR_RETURN(const Json answer, glue_.Call("GetTable", input));
    return answer["Table"];
  }

  Status ReadRegistered(const Json& reference, ddl::HiveTable& table) {
    Json input = Json::Object();
    if (const Json& id = reference["SchemaVersionId"]; id.is_string()) {
      input.Add("SchemaVersionId", id);
    } else {
      // The service takes an ARN or names, and refuses both at once.
      const Json& schema = reference["SchemaId"];
      const Json& arn = schema["SchemaArn"];
      const Json& number = reference["SchemaVersionNumber"];
      input.Add("SchemaId", arn.is_string() ? Json::Object({{"SchemaArn", arn}}) : schema);
      input.Add("SchemaVersionNumber", number.is_number()
                                           ? Json::Object({{"VersionNumber", number}})
                                           : Json::Object({{"LatestVersion", true}}));
    }
    WEIR_ASSIGN_OR_RETURN(const Json version, glue_.Call("GetSchemaVersion", input));
    WEIR_ASSIGN_OR_RETURN(table.registered_format, FormatOfVersion(version));
    table.registered_text = version["SchemaDefinition"].text();
    return {};
  }

  aws::Service glue_;
  const std::string catalog_id_;
  const std::string catalog_;
};

}  // namespace

Result<std::unique_ptr<Connector>> OpenTables(const Access& access) {
  WEIR_ASSIGN_OR_RETURN(aws::Service glue, aws::Service::Open(access, kApi));
  return std::make_unique<TablesConnector>(std::move(glue), access);
}

}  // namespace weir::connectors::glue
