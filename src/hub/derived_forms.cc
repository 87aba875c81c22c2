#include "hub/derived_forms.h"

#include "schema/rewrite.h"
#include "store/layout.h"

namespace weir::hub {
namespace {

// Consumers that know only Avro show a field's doc, and not its `field-id`.
Result<Schema> WithIdsInDocs(const Schema& table, const Schema& numbered) {
  std::map<std::string, int64_t> ids;
  const auto collect = [&](Field& field, const std::string& path) {
    if (field.id && !field.name.empty()) ids.emplace(path, *field.id);
    return false;
  };
  WEIR_RETURN_IF_ERROR(Rewrite(numbered, {.replace = collect}));
  const auto describe = [&](const Field&, Field& field, const std::string& path) {
    const auto id = ids.find(path);
    if (id == ids.end() || !field.doc.empty()) return false;
    field.doc = Format("Iceberg field id {}", id->second);
    return true;
  };
  return Rewrite(table, {.finish = describe});
}

void NameAfter(const store::Subject& subject, Schema& table) {
  Type root = table.Resolve(*table.root.type);
  const std::string& own = root.doc.empty() ? table.root.doc : root.doc;
  root.doc = Format("{}{}Source: {} table {}", own, own.empty() ? "" : "\n\n", subject.platform,
                    subject.name);
  root.name = table.name = subject.name;
  table.root.doc.clear();
  table.root.type = MakeType(std::move(root));
}

}  // namespace

bool IsTable(const Document& document, const store::Subject& subject) {
  if (document.format == SchemaFormat::kIceberg || document.format == SchemaFormat::kSpark) {
    return true;
  }
  return store::HoldsTables(subject.platform) && document.format != SchemaFormat::kAvro;
}

bool AreFormsOfOneTable(const store::Subject& subject, std::string_view a, std::string_view b) {
  const auto is_form = [](std::string_view name) { return name == "spark" || name == "iceberg"; };
  return subject.platform == store::kUnityCatalog && is_form(a) && is_form(b);
}

Result<DerivedForms> DeriveForms(Schema table, const store::Subject& subject) {
  DerivedForms forms;
  if (IsFrom(table, SchemaFormat::kIceberg)) {
    WEIR_ASSIGN_OR_RETURN(table, WithIdsInDocs(table, table));
  } else if (subject.platform == store::kUnityCatalog) {
    WEIR_ASSIGN_OR_RETURN(Conversion iceberg, In("deriving schema.iceberg.json",
                                                 WriteSchema(table, SchemaFormat::kIceberg)));
    WEIR_ASSIGN_OR_RETURN(const Document numbered,
                          ReadSchema(iceberg.text, {.format = SchemaFormat::kIceberg}));
    WEIR_ASSIGN_OR_RETURN(table, WithIdsInDocs(table, numbered.schema));
    forms.texts["iceberg"] = std::move(iceberg.text);
  }
  NameAfter(subject, table);
  WEIR_ASSIGN_OR_RETURN(Conversion avro,
                        In("deriving schema.avsc", WriteSchema(table, SchemaFormat::kAvro)));
  forms.texts["avro"] = std::move(avro.text);
  for (const Finding& loss : avro.losses) {
    forms.avro_losses.Push(
        Json::Object({{"rule", loss.rule}, {"field", loss.path}, {"detail", loss.detail}}));
  }
  return forms;
}

}  // namespace weir::hub
