#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "formats/common/writing.h"
#include "formats/parquet/footer.h"
#include "formats/parquet/notes.h"
#include "formats/parquet/parquet.h"
#include "formats/parquet/scalars.h"
#include "schema/spelling.h"

namespace weir::parquet {
namespace {

// A footer lists its schema's elements depth first.
struct Node {
  const Json* element = nullptr;
  std::vector<Node> children;

  const Json& operator[](std::string_view key) const { return (*element)[key]; }
  const std::string& name() const { return (*this)["name"].text(); }
  bool is_group() const { return !children.empty() || (*this)["type"].is_null(); }
  bool is_repeated() const { return (*this)["repetition_type"].text() == "REPEATED"; }
};

Result<Node> TakeNode(std::span<const Json>& rest, size_t depth) {
  if (rest.empty()) return Invalid("the Parquet schema has fewer elements than it counts");
  // A list or a map takes two levels of elements.
  WEIR_RETURN_IF_ERROR(ReadLimits::CheckDepth(depth / 2, Json()));
  Node node{&rest.front()};
  rest = rest.subspan(1);
  if (!node["name"].is_string() || !IsUtf8(node.name())) {
    return Invalid("an element of the Parquet schema has no name in UTF-8");
  }
  for (int64_t left = node["num_children"].AsInt().value_or(0); left > 0; --left) {
    WEIR_ASSIGN_OR_RETURN(node.children.emplace_back(), TakeNode(rest, depth + 1));
  }
  return node;
}

// Whether a list's repeated level is itself the element, as before the three-level form. These
// are the specification's rules of backward compatibility.
bool IsLegacyElement(const Node& repeated, const Node& list) {
  return repeated.children.size() != 1 || repeated.children[0].is_repeated() ||
         repeated.name() == "array" || repeated.name() == list.name() + "_tuple";
}

// The only child of a list or a map; null if the group has another form.
const Node* RepeatedLevel(const Node& group) {
  const bool has_one = group.children.size() == 1 && group.children[0].is_repeated();
  return has_one ? group.children.data() : nullptr;
}

// What libraries call the root when they have no name for it.
bool IsPlaceholder(std::string_view name) {
  constexpr std::array<std::string_view, 5> kNames = {"schema", "root", "table", "m",
                                                      "topLevelRecord"};
  return std::ranges::contains(kNames, name) || name.ends_with("_schema");
}

class Reader {
 public:
  explicit Reader(Notes notes) : notes_(std::move(notes)) {}

  Result<Reading> Read(const Json& elements) && {
    std::span<const Json> rest = elements.items();
    if (rest.empty()) return Invalid("the Parquet footer has no schema");
    WEIR_ASSIGN_OR_RETURN(const Node root, TakeNode(rest, 0));
    if (!rest.empty()) return Invalid("the Parquet schema has more elements than it counts");
    Schema schema{.name = IsPlaceholder(root.name()) ? "" : root.name(), .format = "parquet"};
    WEIR_ASSIGN_OR_RETURN(schema.root.type, ReadStruct(root, "", 0));
    notes_.Restore("", schema.root);
    return Reading{std::move(schema), elements, std::move(warnings_)};
  }

 private:
  // Outside a list or a map, what is repeated is a required list of required elements.
  Result<Field> ReadField(const Node& node, const std::string& path, size_t depth) {
    if (!node["repetition_type"].is_string()) {
      return InvalidField(Json(), path, "it is neither required, optional nor repeated");
    }
    if (!node.is_repeated()) return ReadValue(node, path, depth);
    WEIR_ASSIGN_OR_RETURN(Field element, ReadValue(node, ElementPath(path), depth + 1));
    Field list{.id = std::exchange(element.id, std::nullopt), .source_type = "repeated"};
    list.type = MakeType(ListType{std::move(element)});
    notes_.Restore(path, list);
    return list;
  }

  // One value of the node, even if that is repeated.
  Result<Field> ReadValue(const Node& node, const std::string& path, size_t depth) {
    WEIR_RETURN_IF_ERROR(ReadLimits::CheckDepth(depth, Json()));
    Field field{.nullable = node["repetition_type"].text() == "OPTIONAL"};
    if (const auto id = node["field_id"].AsInt(); id >= 0) field.id = id;
    const Annotation annotation = AnnotationOf(*node.element);
    if (annotation.name.empty() && HasAny(*node.element, {"logicalType", "converted_type"})) {
      warnings_.push_back({"unknown_logical_type", path,
                           "its logical type is newer than Weir; read as its physical type"});
    }
    if (node.is_group()) {
      field.source_type = annotation.name.empty() ? "group" : annotation.name;
      WEIR_ASSIGN_OR_RETURN(field.type, ReadGroup(node, annotation.name, path, depth));
    } else {
      WEIR_RETURN_IF_ERROR(ReadLeaf(*node.element, annotation, path, field));
    }
    notes_.Restore(path, field);
    return field;
  }

  Status ReadLeaf(const Json& element, const Annotation& annotation, const std::string& path,
                  Field& field) {
    std::optional<Type> physical = ReadScalar(element, {});
    if (!physical) {
      return InvalidField(element, path, "the physical type {} is unknown, or lacks its length",
                          element["type"].text());
    }
    std::optional<Type> logical = ReadScalar(element, annotation);
    if (!logical) WarnOfMisfit(annotation.name, element["type"].text(), path);
    field.source_type = SourceType(element, logical ? annotation : Annotation());
    field.type = MakeType(logical ? *std::move(logical) : *std::move(physical));
    return {};
  }

  Result<TypePtr> ReadGroup(const Node& group, std::string_view annotation, const std::string& path,
                            size_t depth) {
    // Shredding is how one file stores a variant's values, and no part of its type.
    if (annotation == "VARIANT") return MakeType(VariantType{});
    if (const Node* repeated = RepeatedLevel(group)) {
      const size_t sides = annotation == "MAP" ? repeated->children.size() : 0;
      if (sides == 2) return ReadMap(*repeated, path, depth + 1);
      if (sides == 1) {
        warnings_.push_back({"map_without_values", path, "a map without values is read as a list"});
      }
      if (sides == 1 || annotation == "LIST") {
        const std::string inner = ElementPath(path);
        WEIR_ASSIGN_OR_RETURN(Field element,
                              sides == 0 && IsLegacyElement(*repeated, group)
                                  ? ReadValue(*repeated, inner, depth + 1)
                                  : ReadField(repeated->children[0], inner, depth + 1));
        return MakeType(ListType{std::move(element)});
      }
    }
    if (!annotation.empty()) WarnOfMisfit(annotation, "group", path);
    return ReadStruct(group, path, depth);
  }

  Result<TypePtr> ReadMap(const Node& entry, const std::string& path, size_t depth) {
    WEIR_ASSIGN_OR_RETURN(Field key, ReadField(entry.children[0], KeyPath(path), depth));
    WEIR_ASSIGN_OR_RETURN(Field value, ReadField(entry.children[1], ValuePath(path), depth));
    if (key.nullable) {
      warnings_.push_back({"optional_map_key", path,
                           "the map's keys are optional, which some Parquet readers refuse"});
    }
    return MakeType(MapType{std::move(key), std::move(value)});
  }

  Result<TypePtr> ReadStruct(const Node& group, const std::string& path, size_t depth) {
    fields_ += group.children.size();
    if (fields_ > kMaxFields) {
      return Fail(ErrorKind::kLimit, "more fields than the limit of {}", kMaxFields);
    }
    UniqueNames names;
    std::vector<bool> is_first;
    is_first.reserve(group.children.size());
    for (const Node& child : group.children) is_first.push_back(names.Reserve(child.name()));
    StructType result;
    for (size_t i = 0; i < group.children.size(); ++i) {
      const Node& child = group.children[i];
      const std::string name = is_first[i] ? child.name() : names.Claim(child.name());
      if (!is_first[i]) {
        warnings_.push_back({"duplicate_name", FieldPath(path, child.name()),
                             Format("the name is used again; read as {}", name)});
      }
      WEIR_ASSIGN_OR_RETURN(Field field, ReadField(child, FieldPath(path, name), depth + 1));
      field.name = name;
      if (field.nullable) field.default_value = Json();
      result.fields.push_back(std::move(field));
    }
    return MakeType(std::move(result));
  }

  void WarnOfMisfit(std::string_view annotation, std::string_view plain, const std::string& path) {
    warnings_.push_back({"invalid_logical_type", path,
                         Format("it is no valid {}; read as a plain {}", annotation, plain)});
  }

  Notes notes_;
  size_t fields_ = 0;
  std::vector<Finding> warnings_;
};

}  // namespace

Result<Reading> Read(std::string_view file) {
  WEIR_ASSIGN_OR_RETURN(const Json footer, ReadFooter(file));
  return Reader(Notes::FromMetadata(footer["key_value_metadata"])).Read(footer["schema"]);
}

}  // namespace weir::parquet
