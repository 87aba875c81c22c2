#include "compare/protobuf/file_index.h"

#include <algorithm>
#include <cctype>
#include <unordered_set>

#include "formats/protobuf/tree.h"

namespace weir::protobuf {
namespace {

// The tree does not keep an imported file's package. By convention it is in lower case.
std::string_view WithoutLikelyPackage(std::string_view name) {
  while (name.contains('.') && std::isupper(static_cast<unsigned char>(name.front())) == 0) {
    name.remove_prefix(name.find('.') + 1);
  }
  return name;
}

void AddMember(const Json& member, Declared& type) {
  type.members.push_back(&member);
  type.by_number.emplace(NumberOf(member), &member);
  type.by_name.emplace(member["name"].text(), &member);
}

}  // namespace

const Json* Declared::Numbered(const Json& member) const {
  const auto found = by_number.find(NumberOf(member));
  return found == by_number.end() ? nullptr : found->second;
}

const Json* Declared::Named(const Json& member) const {
  const auto found = by_name.find(member["name"].text());
  return found == by_name.end() ? nullptr : found->second;
}

FileIndex::FileIndex(const Json& tree) : package_(tree["package"].text()) {
  for (const Json* file : {&tree, &tree["imported"]}) {
    for (const Json& json : (*file)["types"].items()) {
      Declared& type = Declare(json["name"].text(), file == &tree);
      type.is_enum = json["kind"].text() == "enum";
      type.is_closed = json.Find("closed") != nullptr;
      for (const Json& member : json[type.is_enum ? "values" : "fields"].items()) {
        AddMember(member, type);
      }
    }
  }
  for (const Json* file : {&tree, &tree["imported"]}) {
    for (const Json& field : (*file)["extensions"].items()) {
      AddMember(field, Declare(field["extendee"].text(), false));
    }
  }
}

Declared& FileIndex::Declare(std::string_view name, bool is_own) {
  Declared*& type = by_name_[name];
  if (type != nullptr) return *type;
  const std::string_view local_name =
      is_own ? name.substr(package_.empty() ? 0 : package_.size() + 1) : WithoutLikelyPackage(name);
  type = &types_.emplace_back(name, local_name, is_own);
  return *type;
}

const Declared* FileIndex::Find(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : found->second;
}

const Declared* FileIndex::Counterpart(const Declared& type) const {
  const std::string scope = package_.empty() ? "" : package_ + ".";
  const Declared* found =
      type.is_own ? Find(scope + std::string(type.local_name)) : Find(type.name);
  const bool is_alike = found && found->is_enum == type.is_enum && found->is_own == type.is_own;
  return is_alike ? found : nullptr;
}

bool FileIndex::IsAllUnder(const Declared& root) const {
  std::unordered_set<const Declared*> reached = {&root};
  for (std::vector<const Declared*> pending = {&root}; !pending.empty();) {
    const Declared& type = *pending.back();
    pending.pop_back();
    for (const Json* member : type.members) {
      const Declared* used = Find(UsedType(*member));
      if (used != nullptr && reached.insert(used).second) pending.push_back(used);
    }
  }
  return std::ranges::all_of(types_, [&](const Declared& type) {
    return !type.is_own || type.is_enum || type.local_name.contains('.') || reached.contains(&type);
  });
}

}  // namespace weir::protobuf
