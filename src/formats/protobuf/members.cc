#include "formats/protobuf/members.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/text.h"
#include "formats/protobuf/syntax.h"

namespace weir::protobuf {
namespace {

bool IsFieldNumber(int64_t number) {
  return number >= 1 && number < (1 << 29) && (number < 19'000 || number > 19'999);
}

void NumberFields(const std::vector<Field>& fields, std::vector<Member>& members) {
  std::unordered_set<int64_t> taken;
  int64_t last = 0;
  for (size_t i = 0; i < fields.size(); ++i) {
    const int64_t id = fields[i].id.value_or(0);
    if (!IsFieldNumber(id) || !taken.insert(id).second) continue;
    members[i].number = id;
    // New numbers go above those in use, since one below them may have been a dropped field's.
    if (id < (1 << 28)) last = std::max(last, id);
  }
  for (Member& member : members) {
    if (member.number != 0) continue;
    for (++last; !IsFieldNumber(last) || taken.contains(last);) ++last;
    member.number = last;
  }
}

// Two fields clash if their names do, or their JSON names, or the messages that maps imply.
class FieldNames {
 public:
  explicit FieldNames(UniqueNames& scope) : scope_(scope) {}

  bool Reserve(const std::string& name, const Field& field) {
    const std::string json_name = JsonName(name);
    return !json_names_.contains(json_name) && scope_.Reserve(name) &&
           (!field.type->Is<MapType>() || scope_.Reserve(PascalCase(name) + "Entry")) &&
           json_names_.insert(json_name).second;
  }

  std::string Claim(const std::string& wanted, const Field& field) {
    std::string name = wanted;
    int& suffix = suffixes_.emplace(wanted, 1).first->second;
    while (!Reserve(name, field)) name = Format("{}_{}", wanted, ++suffix);
    return name;
  }

  bool ReserveJsonName(const std::string& name) {
    return !name.starts_with('[') && !name.contains('\0') && json_names_.insert(name).second;
  }

 private:
  UniqueNames& scope_;
  std::unordered_set<std::string> json_names_;
  std::unordered_map<std::string, int> suffixes_;
};

// Values clash if they are equal but for case, underscores and the enum's name in front.
std::string ValueKey(const std::string& value, const std::string& enum_name) {
  std::string prefix = ToLower(enum_name);
  std::erase(prefix, '_');
  const std::string lower = ToLower(value);
  size_t at = 0;
  for (const char c : prefix) {
    at = lower.find_first_not_of('_', at);
    if (at == std::string::npos || lower[at] != c) return PascalCase(lower);
    ++at;
  }
  const std::string rest = PascalCase(std::string_view(lower).substr(at));
  return rest.empty() ? PascalCase(lower) : rest;
}

std::string MakeValueName(const std::string& symbol) {
  return MakeName(symbol) + (symbol == "option" || symbol == "reserved" ? "_" : "");
}

}  // namespace

std::vector<Member> NameFields(const std::vector<Field>& fields, bool is_own, UniqueNames& scope) {
  std::vector<Member> members(fields.size());
  FieldNames names(scope);
  for (size_t i = 0; i < fields.size(); ++i) {
    const std::string& name = fields[i].name;
    const bool is_extension = is_own && fields[i].attributes.Find("extension") != nullptr;
    if (MakeName(name) == name && (is_extension || names.Reserve(name, fields[i]))) {
      members[i].name = name;
    }
  }
  for (size_t i = 0; i < fields.size(); ++i) {
    if (members[i].name.empty()) members[i].name = names.Claim(MakeName(fields[i].name), fields[i]);
  }
  for (size_t i = 0; i < fields.size(); ++i) {
    const Json* given = is_own ? fields[i].attributes.Find("json_name") : nullptr;
    if (given == nullptr && members[i].name == fields[i].name) continue;
    const std::string& json_name = given != nullptr ? given->text() : fields[i].name;
    if (given != nullptr || names.ReserveJsonName(json_name)) {
      members[i].options.push_back("json_name = " + Quote(json_name));
    }
  }
  NumberFields(fields, members);
  return members;
}

std::vector<Member> NameValues(const Type& type, const std::string& name, bool is_own) {
  const std::vector<std::string>& symbols = type.As<EnumType>()->symbols;
  std::vector<Member> values(symbols.size());
  std::unordered_set<std::string> keys;
  for (size_t i = 0; i < symbols.size(); ++i) {
    values[i].number = static_cast<int64_t>(i);
    // Aliases, which only Protobuf has, may be spelt alike.
    if (MakeValueName(symbols[i]) == symbols[i] &&
        (keys.insert(ValueKey(symbols[i], name)).second || is_own)) {
      values[i].name = symbols[i];
    }
  }
  std::unordered_map<std::string, int> suffixes;
  for (size_t i = 0; i < symbols.size(); ++i) {
    if (!values[i].name.empty()) continue;
    const std::string wanted = MakeValueName(symbols[i]);
    int& suffix = suffixes.emplace(wanted, 1).first->second;
    for (values[i].name = wanted; !keys.insert(ValueKey(values[i].name, name)).second;) {
      values[i].name = Format("{}_{}", wanted, ++suffix);
    }
    values[i].doc = "Originally " + Quote(symbols[i]);
  }
  if (values.empty()) values.push_back({.name = ToUpper(name) + "_UNSPECIFIED"});
  return values;
}

}  // namespace weir::protobuf
