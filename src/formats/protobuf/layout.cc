#include "formats/protobuf/layout.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "formats/protobuf/members.h"
#include "formats/protobuf/syntax.h"
#include "schema/spelling.h"

namespace weir::protobuf {
namespace {

std::string MakePackage(std::string_view scope) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(scope, '.')) {
    parts.push_back(MakeName(std::string_view(part)));
  }
  return Join(parts, ".");
}

}  // namespace

Layout::Layout(const Schema& schema, std::string_view root_name)
    : schema_(schema), is_own_(schema.format == "protobuf") {
  file_.name = MakePackage(is_own_ ? PackageOf(root_name) : ScopeOf(root_name));
}

Placed& Layout::PlaceRoot(const Type& type, std::string_view name) {
  if (Placed* placed = Find(type); placed != nullptr && is_own_) return *placed;
  return Declare(type, MakeName(ShortName(name)), file_);
}

Placed& Layout::Place(const Type& type, std::string_view hint, Declaration& user) {
  if (Placed* placed = Find(type)) return *placed;
  const std::string name = MakeName(type.name.empty() ? PascalCase(hint) : ShortName(type.name));
  if (IsLocal(type.name)) {
    const auto outer = schema_.named_types.find(ScopeOf(type.name));
    if (outer == schema_.named_types.end()) return Declare(type, name, file_);
    Place(*outer->second, "", user);
    if (Placed* placed = Find(type)) return *placed;
  }
  Declaration* top = &user;
  while (top->parent != &file_) top = top->parent;
  return Declare(type, name, *top);
}

void Layout::PlaceUnusedEnums() {
  std::vector<const Type*> enums;
  for (const auto& [name, type] : schema_.named_types) {
    if (!is_own_ || ScopeOf(name) != file_.name || Find(*type) != nullptr) continue;
    if (!type->Is<EnumType>()) return;
    enums.push_back(type.get());
  }
  for (const Type* type : enums) PlaceRoot(*type, type->name);
}

Declaration* Layout::FindScope(std::string_view name) {
  if (name == file_.name) return &file_;
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : &found->second->declaration;
}

Placed* Layout::Find(const Type& type) {
  if (const auto found = by_name_.find(type.name); found != by_name_.end()) return found->second;
  const auto found = by_type_.find(&type);
  return found == by_type_.end() ? nullptr : found->second;
}

bool Layout::IsLocal(std::string_view name) const {
  return is_own_ && schema_.named_types.contains(name) && PackageOf(name) == file_.name;
}

std::string_view Layout::PackageOf(std::string_view name) const {
  std::string_view scope = ScopeOf(name);
  while (!scope.empty() && schema_.named_types.contains(scope)) scope = ScopeOf(scope);
  return scope;
}

Placed& Layout::Declare(const Type& type, const std::string& wanted, Declaration& scope) {
  Placed& placed = placed_.emplace_back(Placed{&type});
  by_type_.emplace(&type, &placed);
  if (is_own_ && !type.name.empty()) by_name_.emplace(type.name, &placed);
  Declaration& declaration = placed.declaration;
  declaration.name = scope.names.Claim(wanted);
  declaration.is_enum = type.Is<EnumType>();
  if (declaration.is_enum) declaration.members = NameValues(type, declaration.name, is_own_);
  declaration.parent = declaration.is_enum ? &ScopeForValues(declaration, scope) : &scope;
  declaration.parent->children.push_back(&declaration);
  if (const auto* shape = type.As<StructType>()) {
    declaration.members = NameFields(shape->fields, is_own_, declaration.names);
    for (const Field& field : shape->fields) {
      // The oneof that it is in, or the one that `optional` implies.
      declaration.names.Reserve(is_own_ ? field.attributes["oneof"].text() : "");
      if (field.nullable) declaration.names.Reserve("_" + field.name);
    }
    if (IsLocal(type.name)) DeclareNested(type, declaration);
  }
  return placed;
}

// An enum's values are its siblings. If one's name is taken, a message around the enum saves it.
Declaration& Layout::ScopeForValues(Declaration& type, Declaration& scope) {
  const auto reserve = [&scope](const Member& value) { return scope.names.Reserve(value.name); };
  if (std::ranges::all_of(type.members, reserve)) return scope;
  Declaration& shell = enum_scopes_.emplace_back(Declaration{type.name, &scope});
  scope.children.push_back(&shell);
  for (const Member& value : type.members) shell.names.Reserve(value.name);
  type.name = shell.names.Claim(type.name);
  return shell;
}

void Layout::DeclareNested(const Type& type, Declaration& scope) {
  const std::string prefix = type.name + ".";
  for (auto at = schema_.named_types.lower_bound(prefix);
       at != schema_.named_types.end() && at->first.starts_with(prefix); ++at) {
    if (ScopeOf(at->first) == type.name && Find(*at->second) == nullptr) {
      Declare(*at->second, MakeName(ShortName(at->first)), scope);
    }
  }
}

}  // namespace weir::protobuf
