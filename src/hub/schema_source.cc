#include "hub/schema_source.h"

#include "hub/file_imports.h"
#include "hub/settings.h"
#include "io/file_bytes.h"
#include "schema/parts.h"

namespace weir::hub {
namespace {

Result<SchemaSource> LoadFile(const SchemaRequest& request) {
  const std::string& file = request.argument;
  WEIR_ASSIGN_OR_RETURN(const FileBytes bytes, FileBytes::Open(file));
  WEIR_ASSIGN_OR_RETURN(FileImports imports,
                        FileImports::For(file, {request.import_folders,
                                                [&] { return OpenStoreIfAny(request.store); }}));
  WEIR_ASSIGN_OR_RETURN(
      Document document,
      In(file, ReadSchema(bytes.view(), {request.format, file, request.dialect, &imports})));
  return SchemaSource{.document = std::move(document), .label = file, .platform = "file"};
}

struct Stored {
  store::Store store;
  store::Version version;
};

Result<Stored> FindStored(const SchemaRequest& request) {
  WEIR_ASSIGN_OR_RETURN(const store::Reference reference, store::ParseReference(request.argument));
  WEIR_ASSIGN_OR_RETURN(store::Store opened, store::Store::Open(request.store));
  WEIR_ASSIGN_OR_RETURN(store::Version version, opened.Resolve(reference));
  return Stored{std::move(opened), std::move(version)};
}

// A folder does not hide a subject: a table's often has its name.
Result<SchemaSource> Load(const SchemaRequest& request) {
  std::error_code unknown;
  const auto status = std::filesystem::status(request.argument, unknown);
  const bool is_folder = std::filesystem::is_directory(status);
  if ((exists(status) && !is_folder) || unknown == std::errc::permission_denied)
    return LoadFile(request);
  const Result<Stored> version = FindStored(request);
  if (version) return LoadStored(version->store, version->version);
  return Fail(version.error().kind, "{}: {}, and {}", request.argument,
              is_folder ? "it is a folder (for a table, see 'weir import')" : "no such file",
              version.error().message);
}

}  // namespace

Result<SchemaSource> LoadStored(const store::Store& store, const store::Version& version) {
  WEIR_ASSIGN_OR_RETURN(Document document, ReadStored(store, version));
  Schema& schema = document.schema;
  if (schema.root.type->name.empty() && schema.parts.empty()) schema.name = version.subject.name;
  return SchemaSource{.document = std::move(document),
                      .label = version.Label(),
                      .platform = version.subject.platform,
                      .subject = version.subject.name,
                      .version = version.number};
}

Result<SchemaSource> LoadSchema(const SchemaRequest& request) {
  WEIR_ASSIGN_OR_RETURN(SchemaSource source, Load(request));
  if (!request.name.empty()) {
    WEIR_RETURN_IF_ERROR(In(source.label, SelectPart(request.name, source.document.schema)));
  }
  return source;
}

Result<std::vector<Finding>> ChoosePart(SchemaSource& source) {
  Schema& schema = source.document.schema;
  const size_t count = schema.parts.size();
  if (count == 0) return {};
  const std::vector<std::string> outermost = OutermostParts(schema);
  if (outermost.size() != 1) {
    return Invalid("{}: it holds {} tables or types; choose one with --name: {}", source.label,
                   count, ListNames(schema.parts));
  }
  WEIR_RETURN_IF_ERROR(SelectPart(outermost.front(), schema));
  return std::vector<Finding>{
      {"part_chosen", "",
       Format("took {}, the only one of its {} types that no other uses; --name takes another",
              schema.name, count)}};
}

}  // namespace weir::hub
