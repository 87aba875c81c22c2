#include <algorithm>
#include <array>

#include "base/text.h"
#include "formats/type_mapping.h"
#include "schema/walk.h"

namespace weir {
namespace {

constexpr std::array<std::string_view, 6> kKeys = {"from", "to",         "toDialect",
                                                   "type", "sourceType", "as"};

Result<std::string> OneOf(const Json& value, std::string_view what,
                          const std::vector<std::string>& known) {
  std::string word = ToLower(value.text());
  if (std::ranges::contains(known, word)) return word;
  const std::string hint =
      DidYouMean(word, std::vector<std::string_view>(known.begin(), known.end()));
  return InvalidAt(value, "unknown {} '{}'{}", what, value.text(),
                   hint.empty() ? "; they are " + Join(known, ", ") : hint);
}

Result<TypePattern> PatternAt(const Json& value, std::string_view text) {
  Result<TypePattern> pattern = TypePattern::Parse(Trim(text));
  if (!pattern) return InvalidAt(value, "{}", pattern.error().message);
  return pattern;
}

Status SetWritten(const Json& value, TypeMapping& mapping) {
  constexpr std::string_view kLocal = "local-";
  std::string_view text = value.text();
  mapping.as_local_timestamp = text == "local-timestamp" || text.starts_with("local-timestamp(");
  if (mapping.as_local_timestamp) {
    text.remove_prefix(kLocal.size());
  } else if (text.starts_with("local")) {
    return InvalidAt(value, "unknown type '{}'; did you mean 'local-timestamp'?", text);
  }
  WEIR_ASSIGN_OR_RETURN(mapping.written, PatternAt(value, text));
  const Type& type = mapping.written.type;
  if (IsContainer(type) || type.Is<UnionType>() || type.Is<EnumType>() || type.Is<NullType>()) {
    return InvalidAt(value, "nothing can be written as '{}'; name a type such as string or variant",
                     text);
  }
  if (type.Is<FixedType>() && !mapping.written.has_parameters) {
    return InvalidAt(value, "fixed needs a size, as in fixed(16)");
  }
  return {};
}

Status Set(const std::string& key, const Json& value, TypeMapping& mapping) {
  if (!std::ranges::contains(kKeys, key)) {
    const std::string hint = DidYouMean(key, kKeys);
    return InvalidAt(
        value, "unknown key '{}'{}", key,
        hint.empty() ? "; a mapping has from, to, toDialect, type, sourceType and as" : hint);
  }
  if (!value.is_string() || Trim(value.text()).empty()) {
    return InvalidAt(value, "'{}' needs a name; inside {{...}}, quote one that holds a comma", key);
  }
  if (key == "as") return SetWritten(value, mapping);
  if (key == "type") {
    WEIR_ASSIGN_OR_RETURN(mapping.type, PatternAt(value, value.text()));
  } else if (key == "sourceType") {
    mapping.source_type = FoldSourceType(value.text());
  } else if (key == "toDialect") {
    WEIR_ASSIGN_OR_RETURN(mapping.to_dialect, OneOf(value, "dialect", SqlDialects()));
  } else {
    const bool is_target = key == "to";
    if (is_target && !ParseFormatName(value.text()) && OneOf(value, "", SqlDialects())) {
      return InvalidAt(value, "'{}' is a dialect; write toDialect", value.text());
    }
    WEIR_ASSIGN_OR_RETURN(const std::string name, OneOf(value, "format", FormatNames(is_target)));
    (is_target ? mapping.to : mapping.from) = ParseFormatName(name);
  }
  return {};
}

Result<TypeMapping> ParseMapping(const Json& entry) {
  TypeMapping mapping;
  for (const auto& [key, value] : entry.members()) {
    if (value.text().contains('(') && !value.text().contains(')')) {
      return InvalidAt(
          value, "'{}' has no closing bracket; inside {{...}}, quote a type that holds a comma",
          value.text());
    }
    WEIR_RETURN_IF_ERROR(Set(key, value, mapping));
  }
  if (entry.Find("as") == nullptr || (!mapping.type && mapping.source_type.empty())) {
    return InvalidAt(entry, "a type mapping needs 'as', and 'type' or 'sourceType'");
  }
  if (!mapping.to_dialect.empty() &&
      mapping.to.value_or(SchemaFormat::kSql) != SchemaFormat::kSql) {
    return InvalidAt(entry, "toDialect goes with 'to: sql'");
  }
  if (!mapping.to_dialect.empty()) mapping.to = SchemaFormat::kSql;
  if (mapping.as_local_timestamp && mapping.to != SchemaFormat::kAvro) {
    return InvalidAt(entry, "local-timestamp goes with 'to: avro'");
  }
  return mapping;
}

}  // namespace

Result<std::vector<TypeMapping>> ParseTypeMappings(const Json& list) {
  if (!list.is_array() && !list.is_null()) {
    return InvalidAt(
        list, "typeMappings is a list, of entries such as {{to: avro, type: uuid, as: string}}");
  }
  std::vector<TypeMapping> mappings;
  for (const Json& entry : list.items()) {
    WEIR_ASSIGN_OR_RETURN(TypeMapping mapping, ParseMapping(entry));
    mappings.push_back(std::move(mapping));
  }
  return mappings;
}

std::string FoldSourceType(std::string_view text) {
  std::string folded = ToLower(text);
  std::erase(folded, ' ');
  return folded;
}

}  // namespace weir
