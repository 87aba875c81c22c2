#include "hub/schema_source.h"

#include "base/text.h"
#include "io/file.h"
#include "schema/spelling.h"
#include "store/store.h"

namespace weir::hub {
namespace {

Result<SchemaSource> LoadFile(const SchemaRequest& request) {
  WEIR_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(request.argument));
  WEIR_ASSIGN_OR_RETURN(
      Document document,
      In(request.argument, ReadSchema(bytes, {request.format, request.argument, request.dialect})));
  return SchemaSource{
      .document = std::move(document), .label = request.argument, .platform = "file"};
}

Result<store::Version> FindStored(const SchemaRequest& request) {
  WEIR_ASSIGN_OR_RETURN(const store::Reference reference, store::ParseReference(request.argument));
  WEIR_ASSIGN_OR_RETURN(const store::Store stored, store::Store::Open(request.store));
  return stored.Resolve(reference);
}

Result<SchemaSource> LoadStored(const store::Version& version) {
  WEIR_ASSIGN_OR_RETURN(
      Document document,
      In(version.path, ReadSchema(version.text, {.format = ParseFormatName(version.format)})));
  if (document.schema.root.type->name.empty()) document.schema.name = version.subject.name;
  return SchemaSource{.document = std::move(document),
                      .label = Format("{}@{}", version.subject.DisplayName(), version.number),
                      .platform = version.subject.platform,
                      .subject = version.subject.name,
                      .version = version.number};
}

// A folder does not hide a subject: a table's often has its name.
Result<SchemaSource> Load(const SchemaRequest& request) {
  std::error_code unknown;
  const auto status = std::filesystem::status(request.argument, unknown);
  const bool is_folder = std::filesystem::is_directory(status);
  if ((exists(status) && !is_folder) || unknown == std::errc::permission_denied)
    return LoadFile(request);
  const Result<store::Version> version = FindStored(request);
  if (version) return LoadStored(*version);
  return Fail(version.error().kind, "{}: {}, and {}", request.argument,
              is_folder ? "it is a folder (for a table, see 'weir import')" : "no such file",
              version.error().message);
}

// `name` is a type's full name, or its short one if no other type has that.
Status SelectType(std::string_view name, Schema& schema) {
  if (name == schema.name && schema.parts.empty()) return {};
  std::vector<std::string> matches;
  std::vector<std::string_view> short_names = {ShortName(schema.name)};
  for (const auto& [full_name, type] : schema.named_types) {
    short_names.push_back(ShortName(full_name));
    if (short_names.back() == name) matches.push_back(full_name);
  }
  if (schema.named_types.contains(name)) matches = {std::string(name)};
  if (matches.size() > 1) return Invalid("'{}' may be any of {}", name, Join(matches, ", "));
  if (matches.empty()) {
    if (name == short_names.front()) return {};
    return Fail(ErrorKind::kNotFound, "it has no type named '{}'{}", name,
                DidYouMean(name, short_names));
  }
  schema.name = matches.front();
  schema.parts.clear();
  schema.root = {.type = schema.named_types.at(schema.name)};
  return {};
}

}  // namespace

Result<SchemaSource> LoadSchema(const SchemaRequest& request) {
  WEIR_ASSIGN_OR_RETURN(SchemaSource source, Load(request));
  if (!request.name.empty()) {
    WEIR_RETURN_IF_ERROR(In(source.label, SelectType(request.name, source.document.schema)));
  }
  return source;
}

}  // namespace weir::hub
