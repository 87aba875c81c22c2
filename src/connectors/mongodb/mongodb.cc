#include "connectors/mongodb/mongodb.h"

#include <algorithm>

#include "base/text.h"
#include "connectors/mongodb/infer.h"
#include "connectors/mongodb/session.h"
#include "connectors/mongodb/validator.h"

namespace weir::connectors::mongodb {
namespace {

bool IsMongosOwn(const Json& collection) {
  const std::string& name = collection["name"].text();
  return name.starts_with("system.") || name.starts_with("enxcol_.");
}

class MongoConnector : public Connector {
 public:
  MongoConnector(Address address, const Access& access)
      : session_(std::move(address), access.connection),
        sample_size_(
            ParseJson(access.Value("sampleSize")).value_or(Json()).AsInt().value_or(1000)) {}

  std::string Origin() const override { return session_.address().origin; }

  Result<std::vector<std::string>> List(const Name& parent) override {
    const std::string& only = session_.address().database;
    std::vector<std::string> names;
    if (parent.empty()) {
      WEIR_ASSIGN_OR_RETURN(names, session_.Databases());
      std::erase_if(names, [&](const std::string& name) {
        return only.empty() ? name == "admin" || name == "config" || name == "local" : name != only;
      });
    } else if (parent.size() == 1 && (only.empty() || parent[0] == only)) {
      WEIR_ASSIGN_OR_RETURN(const std::vector<Json> collections, Collections(parent[0]));
      for (const Json& collection : collections) names.push_back(collection["name"].text());
    }
    std::ranges::sort(names);
    return names;
  }

  Status Discover(Scan& scan) override {
    const std::string& only = session_.address().database;
    if (!only.empty()) {
      WEIR_ASSIGN_OR_RETURN(std::vector<Json> collections, Collections(only));
      if (collections.empty()) scan.Warn(Format("the database {} has no collections", only));
      return ReadCollections(scan, only, std::move(collections));
    }
    WEIR_ASSIGN_OR_RETURN(const std::vector<std::string> databases, List({}));
    for (const std::string& database : databases) {
      if (!scan.WantsAnyBelow({database})) continue;
      Result<std::vector<Json>> collections = Collections(database);
      WEIR_RETURN_IF_ERROR(collections ? ReadCollections(scan, database, *std::move(collections))
                                       : scan.Failed({database}, collections.error()));
    }
    return {};
  }

  // A database that the user may not read is not listed, but asking for it is refused.
  Result<bool> IsGone(const Name& name) override {
    WEIR_ASSIGN_OR_RETURN(const std::vector<std::string> names, List({name.front()}));
    if (!std::ranges::contains(names, name.back())) return true;
    return Invalid("it has no validator and no documents now, so its last schema is kept");
  }

 private:
  Result<std::vector<Json>> Collections(const std::string& database) {
    WEIR_ASSIGN_OR_RETURN(std::vector<Json> collections, session_.Collections(database));
    std::erase_if(collections, IsMongosOwn);
    std::ranges::sort(collections, {}, [](const Json& each) { return each["name"].text(); });
    return collections;
  }

  Status ReadCollections(Scan& scan, const std::string& database, std::vector<Json> collections) {
    std::erase_if(collections,
                  [&](const Json& each) { return !scan.Wants({database, each["name"].text()}); });
    scan.Expect(collections.size());
    for (const Json& collection : collections) {
      const Name name = {database, collection["name"].text()};
      const Json& options = collection["options"];
      const Json declared = JsonSchemaIn(options["validator"]);
      const Result<Json> schema = declared.is_null() ? Inferred(name, options) : declared;
      if (!schema) {
        WEIR_RETURN_IF_ERROR(scan.Failed(name, schema.error()));
      } else if (schema->is_null()) {
        scan.Warn(Format("{} has no validator and no documents", SubjectOf(name)));
      } else {
        WEIR_RETURN_IF_ERROR(scan.Found(ObjectOf(name, collection, *schema, declared.is_null())));
      }
    }
    return {};
  }

  // Null if there are no documents.
  Result<Json> Inferred(const Name& name, const Json& options) {
    std::vector<std::string> order = {"_id"};
    // A time series has no index on _id.
    if (const Json* time = options["timeseries"].Find("timeField")) order = {time->text()};
    WEIR_ASSIGN_OR_RETURN(Sample sample, session_.SampleOf(name[0], name[1], order, sample_size_));
    return sample.root().count == 0 ? Json() : InferValidator(std::move(sample));
  }

  static SourceObject ObjectOf(const Name& name, const Json& collection, const Json& schema,
                               bool is_inferred) {
    const Json& options = collection["options"];
    const std::string type = ToUpper(collection["type"].text());
    const auto of_validator = [&](const char* key) { return is_inferred ? Json() : options[key]; };
    SourceObject object{.name = name,
                        .format = SchemaFormat::kJsonSchema,
                        .text = ToPrettyJson(ToJsonSchema(schema)),
                        .inferred = is_inferred,
                        .table_type = type,
                        .details = Json::Object(
                            {{"primaryKey", type == "COLLECTION" ? StringList({"_id"}) : Json()},
                             {"validationLevel", of_validator("validationLevel")},
                             {"validationAction", of_validator("validationAction")}}),
                        .description = schema["description"].text()};
    if (const Json* base = options.Find("viewOn"); base != nullptr && type == "VIEW") {
      object.upstream.push_back({name[0], base->text()});
    }
    return object;
  }

  Session session_;
  int64_t sample_size_;
};

}  // namespace

Result<std::unique_ptr<Connector>> Open(const Access& access) {
  WEIR_ASSIGN_OR_RETURN(Address address, Address::Of(access));
  return std::make_unique<MongoConnector>(std::move(address), access);
}

}  // namespace weir::connectors::mongodb
