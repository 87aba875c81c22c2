#include "schema/schema.h"

namespace weir {

TypePtr MakeType(Shape shape) { return MakeType(Type{.shape = std::move(shape)}); }

TypePtr MakeType(Type type) { return std::make_shared<const Type>(std::move(type)); }

const Type& Schema::Resolve(const Type& type) const {
  const auto* ref = type.As<RefType>();
  return *(ref != nullptr ? named_types.at(ref->name).get() : &type);
}

const std::vector<Field>& Schema::fields() const {
  static const std::vector<Field> kNone;
  const auto* members = root.type->As<StructType>();
  return members != nullptr ? members->fields : kNone;
}

Status ForEachPart(const Schema& schema, const std::function<Status(const Schema&)>& visit) {
  if (schema.parts.empty()) return visit(schema);
  Schema part = {.format = schema.format, .named_types = schema.named_types};
  for (const std::string& name : schema.parts) {
    part.name = name;
    part.root = {.type = schema.named_types.at(name)};
    WEIR_RETURN_IF_ERROR(In(name, visit(part)));
  }
  return {};
}

}  // namespace weir
