#include <algorithm>
#include <map>

#include "connectors/glue/api.h"
#include "connectors/glue/glue.h"

namespace weir::connectors::glue {
namespace {

// DISABLED forbids any further version. Weir has no such mode, so it takes its strictest.
std::string ModeOf(const std::string& level) {
  if (level == "DISABLED") return "FULL_TRANSITIVE";
  return level.ends_with("_ALL") ? level.substr(0, level.rfind('_')) + "_TRANSITIVE" : level;
}

Json SchemaInput(const Name& name) {
  return Json::Object(
      {{"SchemaId", Json::Object({{"RegistryName", name[0]}, {"SchemaName", name[1]}})}});
}

class SchemasConnector : public Connector {
 public:
  explicit SchemasConnector(aws::Service glue) : glue_(std::move(glue)) {}

  std::string Origin() const override { return glue_.url(); }

  Result<std::vector<std::string>> List(const Name& parent) override {
    if (parent.size() > 1) return {};
    Json input = Paged(Json::Object());
    if (parent.empty()) return glue_.Names("ListRegistries", input, "Registries", "RegistryName");
    input.Add("RegistryId", Json::Object({{"RegistryName", parent[0]}}));
    return glue_.Names("ListSchemas", input, "Schemas", "SchemaName");
  }

  Status Discover(Scan& scan) override {
    if (!scan.Named().empty()) return ReportEach(scan.Named(), scan);
    WEIR_ASSIGN_OR_RETURN(const auto registries, List({}));
    for (const std::string& registry : registries) {
      if (!scan.WantsAnyBelow({registry})) continue;
      const auto schemas = List({registry});
      if (!schemas) {
        WEIR_RETURN_IF_ERROR(scan.Failed({registry}, schemas.error()));
        continue;
      }
      std::vector<Name> wanted;
      for (const std::string& schema : *schemas) {
        if (scan.Wants({registry, schema})) wanted.push_back({registry, schema});
      }
      WEIR_RETURN_IF_ERROR(ReportEach(wanted, scan));
    }
    return {};
  }

 private:
  Status ReportEach(const std::vector<Name>& names, Scan& scan) {
    scan.Expect(names.size());
    for (const Name& name : names) {
      if (name.size() != 2) continue;
      Result<std::optional<SourceObject>> read = Read(name, scan);
      if (!read) {
        WEIR_RETURN_IF_ERROR(scan.Failed(name, read.error()));
      } else if (*read) {
        WEIR_RETURN_IF_ERROR(scan.Found(**std::move(read)));
      }
    }
    return {};
  }

  // Nothing if it is gone or unchanged.
  Result<std::optional<SourceObject>> Read(const Name& name, Scan& scan) {
    const Result<Json> answer = glue_.Call("GetSchema", SchemaInput(name));
    if (!answer && answer.error().kind == ErrorKind::kNotFound) return std::nullopt;
    WEIR_ASSIGN_OR_RETURN(const Json schema, answer);
    if (schema["SchemaStatus"].text() == "DELETING") return std::nullopt;
    WEIR_ASSIGN_OR_RETURN(const auto versions, AvailableVersions(name));
    if (versions.empty()) return Invalid("it has no version that is available");

    SourceObject object{.name = name,
                        .mode = ModeOf(schema["Compatibility"].text()),
                        .id = schema["SchemaArn"].text(),
                        .description = schema["Description"].text()};
    object.mark = Format("{} {}", versions.rbegin()->second, schema["UpdatedTime"].text());
    if (scan.IsUnchanged(name, object.mark)) return std::nullopt;
    for (const auto& [number, id] : versions) {
      WEIR_ASSIGN_OR_RETURN(
          const Json version,
          In(Format("version {}", number),
             glue_.Call("GetSchemaVersion", Json::Object({{"SchemaVersionId", id}}))));
      WEIR_ASSIGN_OR_RETURN(object.format, FormatOfVersion(version));
      object.history.push_back(version["SchemaDefinition"].text());
    }
    object.text = std::move(object.history.back());
    object.history.pop_back();
    WEIR_RETURN_IF_ERROR(ReadTags(object, scan));
    return object;
  }

  // Their ids by number. The others are being checked, have failed the check, or are being deleted.
  Result<std::map<int64_t, std::string>> AvailableVersions(const Name& name) {
    std::map<int64_t, std::string> ids;
    WEIR_RETURN_IF_ERROR(glue_.ForEach(
        "ListSchemaVersions", Paged(SchemaInput(name)), "Schemas", [&](const Json& version) {
          if (version["Status"].text() == "AVAILABLE") {
            ids[version["VersionNumber"].AsInt().value_or(0)] = version["SchemaVersionId"].text();
          }
          return Status();
        }));
    return ids;
  }

  Status ReadTags(SourceObject& object, Scan& scan) {
    const Result<Json> answer = glue_.Call("GetTags", Json::Object({{"ResourceArn", object.id}}));
    if (!answer) {
      if (answer.error().kind != ErrorKind::kUnsupported) return std::unexpected(answer.error());
      scan.Warn("some schemas' tags were not read: that needs the permission glue:GetTags");
      object.unread.emplace_back("tags");
      return {};
    }
    for (const auto& [key, value] : (*answer)["Tags"].members()) {
      object.tags.push_back(value.text().empty() ? key : Format("{}={}", key, value.text()));
    }
    std::ranges::sort(object.tags);
    return {};
  }

  aws::Service glue_;
};

}  // namespace

Result<std::unique_ptr<Connector>> OpenSchemas(const Access& access) {
  WEIR_ASSIGN_OR_RETURN(aws::Service glue, aws::Service::Open(access, kApi));
  return std::make_unique<SchemasConnector>(std::move(glue));
}

}  // namespace weir::connectors::glue
