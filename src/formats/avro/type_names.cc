#include "formats/avro/type_names.h"

#include <ranges>
#include <vector>

#include "base/text.h"
#include "formats/avro/names.h"

namespace weir::avro {
namespace {

std::string MakeFullName(std::string_view name) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(name, '.')) {
    parts.push_back(MakeName(std::string_view(part)));
  }
  if (parts.empty()) return "Record";
  if (Primitives().contains(parts.back())) parts.back() += '_';
  return Join(parts, ".");
}

}  // namespace

TypeNames::TypeNames(const Schema& schema) : is_avro_(schema.format == "avro") {
  for (const auto& [name, type] : schema.named_types) {
    const bool is_named = type->Is<StructType>() || type->Is<EnumType>() || type->Is<FixedType>();
    if (!is_avro_ && (!is_named || type->name.empty())) continue;
    names_.Reserve(name);
    reserved_.insert(name);
  }
}

std::string TypeNames::Keep(const std::string& name, std::string_view space) {
  if (is_avro_) return name;
  // Inside a namespace, not every library can refer to a type that has none.
  const std::string wanted = Qualify(MakeFullName(name), space);
  return wanted == name && reserved_.erase(name) > 0 ? name : names_.Claim(wanted);
}

std::string TypeNames::Invent(std::string_view hint, std::string_view space) {
  return names_.Claim(Qualify(MakeFullName(hint), space));
}

}  // namespace weir::avro
