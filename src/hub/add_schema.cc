#include "hub/add_schema.h"

#include <algorithm>

#include "io/file.h"
#include "store/layout.h"

namespace weir::hub {
namespace {

Result<std::string> PlatformOf(SchemaFormat format) {
  switch (format) {
    case SchemaFormat::kAvro:
      return std::string(store::kKafka);
    case SchemaFormat::kIceberg:
      return "iceberg";
    case SchemaFormat::kSpark:
      return "delta";
    default:
      break;
  }
  return Invalid("this is a contract, not a schema; commit it under contracts/");
}

// A name that exists means that subject, so that leaving out a context never evades its mode.
Result<store::Subject> ChooseSubject(const store::Writer& writer, const store::Reference& name,
                                     const std::string& platform) {
  WEIR_ASSIGN_OR_RETURN(const auto existing, writer.store().Candidates(name));
  const std::string context = name.context.value_or(std::string(store::HomeContext(platform)));
  if (existing.empty()) return writer.NewSubject(platform, context, name.subject);
  if (existing.size() == 1) return existing.front();
  const auto home = std::ranges::find(existing, context, &store::Subject::context);
  if (home == existing.end()) return store::Ambiguous(existing);
  return *home;
}

}  // namespace

Result<Registration> AddSchema(const AddRequest& request) {
  WEIR_ASSIGN_OR_RETURN(const store::Reference name, store::ParseSubjectName(request.subject));
  const std::string file = request.file.string();
  WEIR_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(request.file));
  WEIR_ASSIGN_OR_RETURN(Document document,
                        In(file, ReadSchema(bytes, {.format = request.format, .file_name = file})));
  WEIR_ASSIGN_OR_RETURN(const std::string platform, In(file, PlatformOf(document.format)));

  WEIR_ASSIGN_OR_RETURN(store::Writer writer, store::Writer::Begin(request.store));
  WEIR_ASSIGN_OR_RETURN(store::Subject subject, ChooseSubject(writer, name, platform));
  return RegisterVersion(std::move(writer), std::move(subject),
                         {.document = std::move(document), .mode = request.mode});
}

}  // namespace weir::hub
