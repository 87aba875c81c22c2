#include <utility>

#include "formats/common/table_fit.h"
#include "formats/parquet/footer.h"
#include "formats/parquet/notes.h"
#include "formats/parquet/parquet.h"
#include "formats/parquet/scalars.h"
#include "schema/spelling.h"

namespace weir::parquet {
namespace {

// Names may be anything, so none changes, and a path here is the source's too.
constexpr TableTarget kTarget = {.format = "parquet",
                                 .stand_in = StandIn,
                                 .holds_member_ids = true,
                                 .holds_element_ids = true,
                                 .holds_tags = true,
                                 .holds_all_docs = true,
                                 .holds_empty_structs = false,
                                 .holds_original_names = true,
                                 .own_stand_in = StandIn};

Json Element(std::string_view name, std::string_view repetition) {
  return Json::Object({{"name", name}, {"repetition_type", repetition}});
}

class Writer {
 public:
  Writer(bool is_own, Losses& losses) : is_own_(is_own), losses_(losses) {}

  std::string Write(const std::string& name, const Field& root) && {
    WriteValue(Json::Object({{"name", name}}), root, "");
    return WriteEmptyFile(std::move(elements_), notes_.ToMetadata());
  }

 private:
  void WriteField(std::string_view name, const Field& field, const std::string& path) {
    Json element = Element(name, field.nullable ? "OPTIONAL" : "REQUIRED");
    if (field.id >= 0 && std::in_range<int32_t>(*field.id)) {
      element.Add("field_id", *field.id);
    } else if (field.id) {
      losses_.NoPlace("id", path, Format("the field id {}", *field.id));
    }
    WriteValue(std::move(element), field, path);
  }

  void WriteValue(Json element, const Field& field, const std::string& path) {
    notes_.Keep(path, field);
    const Type& type = *field.type;
    if (const auto* members = type.As<StructType>()) {
      Open(std::move(element), members->fields.size());
      for (const Field& member : members->fields) {
        WriteField(member.name, member, FieldPath(path, member.name));
      }
    } else if (const auto* list = type.As<ListType>()) {
      Open(std::move(element), 1, {"LIST", Json::Object()});
      Open(Element("list", "REPEATED"), 1);
      WriteField("element", list->element, ElementPath(path));
    } else if (const auto* map = type.As<MapType>()) {
      Open(std::move(element), 1, {"MAP", Json::Object()});
      Open(Element("key_value", "REPEATED"), 2);
      WriteField("key", map->key, KeyPath(path));
      WriteField("value", map->value, ValuePath(path));
    } else if (type.Is<VariantType>()) {
      Open(std::move(element), 2, {"VARIANT", Json::Object({{"specification_version", 1}})});
      const Field bytes{.type = MakeType(BinaryType{})};
      for (const char* part : {"metadata", "value"}) WriteField(part, bytes, path);
    } else {
      WriteScalar(type, is_own_ ? field.source_type : "", element);
      elements_.Push(std::move(element));
    }
  }

  void Open(Json group, size_t children, const Annotation& annotation = {}) {
    group.Add("num_children", children);
    Annotate(annotation, group);
    elements_.Push(std::move(group));
  }

  bool is_own_;
  Losses& losses_;
  Json elements_ = Json::Array();
  Notes notes_;
};

}  // namespace

Result<Conversion> Write(const Schema& schema) {
  Losses losses("Parquet");
  WEIR_ASSIGN_OR_RETURN(const Field root, FitToTable(schema, kTarget, losses));
  std::string bytes = Writer(schema.format == kTarget.format, losses).Write(schema.name, root);
  return Conversion{std::move(bytes), std::move(losses).Take()};
}

}  // namespace weir::parquet
