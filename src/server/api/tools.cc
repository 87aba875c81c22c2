// Converting, comparing and migrating, which change nothing.
#include "base/encodings.h"
#include "hub/compare.h"
#include "hub/convert.h"
#include "hub/migrate.h"
#include "hub/service/released.h"
#include "server/api/handlers.h"
#include "server/api/schema_body.h"

namespace weir::server::api {
namespace {

// What the command line prints to standard error.
void AddWarnings(const std::string& source, const std::vector<Finding>& findings, Json& warnings) {
  for (const Finding& each : findings) {
    warnings.Push(Json::Object(
        {{"source", source}, {"rule", each.rule}, {"path", each.path}, {"detail", each.detail}}));
  }
}

Result<hub::PostedSchema> ReadSide(const Json& body, std::string_view side) {
  if (!body[side].is_object())
    return Invalid("'{}' must be an object, with 'schema' or 'stored'", side);
  return Section::Of(body[side], {"stored", "schema", "format", "dialect", "name", "references"})
      .and_then(ReadPostedSchema);
}

Result<hub::CompareRequest> ReadComparison(const Section& body) {
  WEIR_ASSIGN_OR_RETURN(const std::string mode, ReadChoice(body, "mode", ModeNames()));
  WEIR_ASSIGN_OR_RETURN(const std::string ignore, ReadChoice(body, "ignore", {"case", "naming"}));
  const Json& old = body.tree()["old"];
  hub::CompareRequest request{
      .old_schema = {.argument = old["stored"].text(), .name = old["name"].text()},
      .mode = ParseMode(mode).value_or(Mode::kBackward)};
  if (!ignore.empty())
    request.options.naming = ignore == "case" ? Naming::kAnyCase : Naming::kAnyStyle;
  return request;
}

Result<hub::ConvertRequest> ReadConversion(const Section& body) {
  WEIR_RETURN_IF_ERROR(body.RequiredText("to"));
  WEIR_ASSIGN_OR_RETURN(const std::string to,
                        ReadChoice(body, "to", FormatNames(/*written=*/true)));
  WEIR_ASSIGN_OR_RETURN(const std::string naming, ReadChoice(body, "naming", NameStyleNames()));
  WEIR_ASSIGN_OR_RETURN(const std::string profile,
                        ReadChoice(body, "profile", {"default", "iceberg"}));
  hub::ConvertRequest request{.target = *ParseFormatName(to),
                              .options = {.iceberg_profile = profile == "iceberg"},
                              .naming = ParseNameStyle(naming)};
  WEIR_ASSIGN_OR_RETURN(request.options.dialect, ReadChoice(body, "toDialect", SqlDialects()));
  WEIR_ASSIGN_OR_RETURN(request.options.contract_id, body.Text("id"));
  for (const auto& [key, target] :
       {std::pair("profile", "avro"), {"toDialect", "sql"}, {"id", "odcs"}}) {
    if (body.Has(key) && to != target) return Invalid("'{}' goes with 'to: {}'", key, target);
  }
  return request;
}

Result<migrate::Options> ReadMigration(const Section& body) {
  using enum migrate::Target;
  WEIR_ASSIGN_OR_RETURN(const std::string to,
                        ReadChoice(body, "to", {"sql", "spark-sql", "pyspark"}));
  migrate::Options options{.target = to == "pyspark"     ? kPySpark
                                     : to == "spark-sql" ? kSparkSql
                                                         : kSql};
  WEIR_ASSIGN_OR_RETURN(options.dialect, ReadChoice(body, "toDialect", SqlDialects()));
  if (options.target != kSql && body.Has("toDialect"))
    return Invalid("'toDialect' goes with 'to: sql'");
  WEIR_ASSIGN_OR_RETURN(options.table, body.Text("table"));
  WEIR_ASSIGN_OR_RETURN(const std::optional<bool> lossy, body.Flag("allowDataLoss"));
  options.allow_data_loss = lossy.value_or(false);
  return options;
}

Result<hub::SchemaSource> LoadSidePart(const store::Store& store, const Json& body,
                                       const std::string& side, Json& warnings) {
  WEIR_ASSIGN_OR_RETURN(const hub::PostedSchema posted, ReadSide(body, side));
  WEIR_ASSIGN_OR_RETURN(hub::SchemaSource source, hub::LoadPosted(store, posted, side));
  WEIR_ASSIGN_OR_RETURN(const std::vector<Finding> notes, hub::ChoosePart(source));
  AddWarnings(source.label, notes, warnings);
  return source;
}

}  // namespace

Result<Response> ConvertSchema(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(
      const Section body,
      Section::Of(call.body, {"stored", "schema", "format", "dialect", "name", "references", "to",
                              "toDialect", "naming", "profile", "id"}));
  WEIR_ASSIGN_OR_RETURN(hub::ConvertRequest request, ReadConversion(body));
  WEIR_ASSIGN_OR_RETURN(const store::Store store, call.api.registry.Current());
  WEIR_ASSIGN_OR_RETURN(request.config, hub::ReleasedConfig(store));
  WEIR_ASSIGN_OR_RETURN(const hub::PostedSchema posted, ReadPostedSchema(body));
  WEIR_ASSIGN_OR_RETURN(hub::SchemaSource source, hub::LoadPosted(store, posted, "schema"));
  Json warnings = Json::Array();
  AddWarnings(source.label, source.document.warnings, warnings);
  if (!WritesParts(request.target)) {
    WEIR_ASSIGN_OR_RETURN(const std::vector<Finding> notes, hub::ChoosePart(source));
    AddWarnings(source.label, notes, warnings);
  }
  WEIR_ASSIGN_OR_RETURN(const hub::Converted converted, hub::Convert(source, request));
  const bool binary = request.target == SchemaFormat::kParquet;
  return JsonResponse(
      Json::Object({{"format", FormatName(request.target)},
                    {"encoding", binary ? "base64" : "text"},
                    {"schema", binary ? EncodeBase64(converted.text) : converted.text},
                    {"losses", hub::LossesReport(converted.losses)},
                    {"warnings", std::move(warnings)}}));
}

Result<Response> CompareSchemas(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(
      const hub::CompareRequest request,
      Section::Of(call.body, {"old", "new", "mode", "ignore"}).and_then(ReadComparison));
  WEIR_ASSIGN_OR_RETURN(const hub::PostedSchema old_side, ReadSide(call.body, "old"));
  WEIR_ASSIGN_OR_RETURN(const hub::PostedSchema new_side, ReadSide(call.body, "new"));
  const Result<store::Store> store = call.api.registry.Current();
  if (!store) return std::unexpected(store.error());
  WEIR_ASSIGN_OR_RETURN(hub::SchemaSource before, hub::LoadPosted(*store, old_side, "old"));
  WEIR_ASSIGN_OR_RETURN(hub::SchemaSource after, hub::LoadPosted(*store, new_side, "new"));
  WEIR_ASSIGN_OR_RETURN(
      const hub::Compared compared,
      hub::CompareLoaded(std::move(before), std::move(after), request, [&] { return store; }));
  Json warnings = Json::Array();
  for (const hub::SchemaSource* source : {&compared.old_source, &compared.new_source}) {
    AddWarnings(source->label, source->document.warnings, warnings);
  }
  AddWarnings("old and new", compared.comparison.warnings, warnings);
  Json report = hub::CompareReport(compared);
  report.Set("warnings", std::move(warnings));
  return JsonResponse(report);
}

Result<Response> MigrateSchemas(const Call& call) {
  hub::MigrateRequest request;
  WEIR_ASSIGN_OR_RETURN(request.options, Section::Of(call.body, {"old", "new", "to", "toDialect",
                                                                 "table", "allowDataLoss"})
                                             .and_then(ReadMigration));
  WEIR_ASSIGN_OR_RETURN(const store::Store store, call.api.registry.Current());
  WEIR_ASSIGN_OR_RETURN(request.config, hub::ReleasedConfig(store));
  Json warnings = Json::Array();
  WEIR_ASSIGN_OR_RETURN(const auto before, LoadSidePart(store, call.body, "old", warnings));
  WEIR_ASSIGN_OR_RETURN(const auto after, LoadSidePart(store, call.body, "new", warnings));
  WEIR_ASSIGN_OR_RETURN(const migrate::Migration migration, hub::Migrate(before, after, request));
  AddWarnings(after.label, migration.warnings, warnings);
  return JsonResponse(Json::Object({{"code", migration.text}, {"warnings", std::move(warnings)}}));
}

}  // namespace weir::server::api
