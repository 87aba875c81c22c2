#include "hub/migrate.h"

#include "formats/type_mapping.h"
#include "hub/settings.h"
#include "io/file.h"

namespace weir::hub {

Result<migrate::Migration> Migrate(const SchemaSource& old_source, const SchemaSource& new_source,
                                   const MigrateRequest& request) {
  for (const SchemaSource* source : {&old_source, &new_source}) {
    std::error_code ignored;
    if (source->subject.empty() && equivalent(request.output_file, source->label, ignored)) {
      return Invalid("{}: writing it would overwrite a schema; choose another name", source->label);
    }
  }
  migrate::Options options = request.options;
  options.dialect =
      migrate::ChooseDialect(old_source.document.schema, new_source.document.schema, options);
  // The table has the types that `weir convert` gave it.
  WEIR_ASSIGN_OR_RETURN(const Config config,
                        request.config ? *request.config : LoadSettings(request.store));
  const auto mapped = [&](const SchemaSource& source) {
    return In(source.label, MapTypes(source.document.schema, config.type_mappings,
                                     SchemaFormat::kSql, {.dialect = options.dialect}));
  };
  WEIR_ASSIGN_OR_RETURN(const Rewritten before, mapped(old_source));
  WEIR_ASSIGN_OR_RETURN(const Rewritten after, mapped(new_source));
  WEIR_ASSIGN_OR_RETURN(migrate::Migration migration,
                        In(Format("{} to {}", old_source.label, new_source.label),
                           migrate::Migrate(before.schema, after.schema, options)));
  if (!request.output_file.empty()) {
    WEIR_RETURN_IF_ERROR(WriteFileAtomically(request.output_file, migration.text));
  }
  return migration;
}

}  // namespace weir::hub
