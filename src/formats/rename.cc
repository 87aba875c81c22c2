#include "formats/rename.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/text.h"
#include "formats/common/table_fit.h"
#include "schema/spelling.h"

namespace weir {
namespace {

using Names = std::unordered_map<std::string, std::string>;  // new by old

bool UsesOldName(std::string_view text, const Names& names) {
  const auto is_renamed = [&](std::string_view word) {
    // SQL folds the case of names that are not quoted.
    return std::ranges::any_of(std::array{std::string(word), ToLower(word), ToUpper(word)},
                               [&](const std::string& spelt) {
                                 const auto found = names.find(spelt);
                                 return found != names.end() && found->second != spelt;
                               });
  };
  if (is_renamed(text)) return true;
  // A quoted name may hold any sign.
  for (const std::string_view ends : {"\"`", " \t\n\"`()[],.:+-*/%<>=!|&~"}) {
    for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
      end = std::min(text.find_first_of(ends, start), text.size());
      if (is_renamed(text.substr(start, end - start))) return true;
    }
  }
  return false;
}

bool MentionsRenamed(const Json& value, const Names& names) {
  return (value.is_string() && UsesOldName(value.text(), names)) ||
         std::ranges::any_of(value.items(),
                             [&](const Json& item) { return MentionsRenamed(item, names); }) ||
         std::ranges::any_of(value.members(), [&](const Json::Member& member) {
           const auto named = names.find(member.key);
           return (named != names.end() && named->second != member.key) ||
                  MentionsRenamed(member.value, names);
         });
}

class Renamer {
 public:
  Renamer(const Schema& schema, NameStyle style, SchemaFormat target)
      : schema_(schema), style_(style), target_(target) {
    if (target != SchemaFormat::kSql && target != SchemaFormat::kOdcs) return;
    std::vector<std::string> tables =
        schema.parts.empty() ? std::vector{schema.name} : schema.parts;
    std::unordered_set<std::string> taken;
    for (const auto& [name, type] : schema.named_types) taken.insert(name);
    tables_ = Assign(tables, std::move(taken), &Renamer::Qualified);
  }

  Result<Rewritten> Run() && {
    WEIR_ASSIGN_OR_RETURN(Schema result,
                          Rewrite(schema_, {.finish = std::bind_front(&Renamer::Follow, this),
                                            .members = std::bind_front(&Renamer::Members, this)}));
    if (!tables_.empty()) RenameTables(result);
    return Rewritten{std::move(result), std::move(losses_)};
  }

 private:
  void RenameTables(Schema& result) const {
    for (std::string& part : result.parts) {
      TypePtr table = RenamedTable(result.named_types.at(part), part);
      part = tables_.at(part);
      result.named_types[part] = std::move(table);
    }
    result.root.type = RenamedTable(result.root.type, result.name);
    result.name = tables_.at(result.name);
  }

  std::string Plain(const std::string& name) const { return InStyle(name, style_); }

  std::string Qualified(const std::string& name) const {
    std::vector<std::string> parts;
    for (const auto part : std::views::split(name, '.'))
      parts.push_back(Plain({part.begin(), part.end()}));
    return Join(parts, ".");
  }

  // A name that is already in style stays. None takes another's old name, which lives on as an
  // alias.
  Names Assign(const std::vector<std::string>& old_names, std::unordered_set<std::string> taken,
               std::string (Renamer::*spell)(const std::string&) const) const {
    const bool runs_together = style_ == NameStyle::kCamelCase || style_ == NameStyle::kPascalCase;
    taken.insert(old_names.begin(), old_names.end());
    std::unordered_map<std::string, int> clashes;
    Names names;
    for (const std::string& old_name : old_names) {
      const std::string wanted = (this->*spell)(old_name);
      std::string name = wanted;
      while (name != old_name && !taken.insert(name).second) {
        name = Format("{}{}{}", wanted, runs_together ? "" : "_", ++clashes[wanted] + 1);
      }
      names.emplace(old_name, std::move(name));
    }
    return names;
  }

  const Names& NamesOf(const StructType& members) {
    const auto [entry, is_new] = members_.try_emplace(&members);
    if (is_new) {
      std::vector<std::string> old_names;
      old_names.reserve(members.fields.size());
      for (const Field& field : members.fields) old_names.push_back(field.name);
      entry->second = Assign(old_names, {}, &Renamer::Plain);
    }
    return entry->second;
  }

  bool Members(const Type& before, Type& after, const std::string& path) {
    const Names& names = NamesOf(*before.As<StructType>());
    bool changed = false;
    // Only the source's own format acts on its attributes.
    const bool is_own = IsFrom(schema_, target_);
    if (is_own) changed = FollowAttributes(names, path, after.attributes, /*of_struct=*/true);
    for (Field& field : std::get<StructType>(after.shape).fields) {
      if (is_own)
        FollowAttributes(names, FieldPath(path, field.name), field.attributes, /*of_struct=*/false);
      const std::string old_name = std::exchange(field.name, names.at(field.name));
      if (old_name == field.name) continue;
      changed = true;
      std::erase(field.aliases, field.name);
      // With an alias, an Avro reader still finds the field in old data.
      if (target_ == SchemaFormat::kAvro) {
        field.aliases.push_back(old_name);
      } else if (field.attributes.Find(kOriginalNameKey) == nullptr) {
        field.attributes.Add(std::string(kOriginalNameKey), old_name);
      }
    }
    return changed;
  }

  // Lists of SQL's keys follow the names. What else speaks of a renamed field is text in some other
  // language, which would no longer be right.
  bool FollowAttributes(const Names& names, const std::string& path, Json& attributes,
                        bool of_struct) {
    Json kept = Json::Object();
    for (const auto& [key, value] : attributes.members()) {
      if (target_ == SchemaFormat::kSql && (key == "uniqueKeys" || key == "foreignKeys")) {
        kept.Add(key, Keys(value, names));
      } else if ((of_struct || key.ends_with("Expression")) && MentionsRenamed(value, names)) {
        losses_.push_back(
            {"attributes", path, Format("the attribute {} uses a field's old name", key)});
      } else {
        kept.Add(key, value);
      }
    }
    return std::exchange(attributes, kept) != kept;
  }

  Json Keys(const Json& keys, const Names& names) {
    const auto columns = [this](const Json& list, const Names& known) {
      Json renamed = Json::Array();
      for (const Json& column : list.items()) renamed.Push(NameIn(known, column.text()));
      return renamed;
    };
    Json result = Json::Array();
    for (Json key : keys.items()) {
      if (key.is_object()) {
        key.Set("columns", columns(key["columns"], names));
        key.Set("references", columns(key["references"], ColumnsOf(key["table"].text())));
        key.Set("table", Table(key["table"].text()));
      }
      result.Push(key.is_object() ? key : columns(key, names));
    }
    return result;
  }

  bool Follow(const Field& before, Field& after, const std::string& /*path*/) {
    if (!before.constraints.references.empty()) {
      after.constraints.references = Column(before.constraints.references);
    }
    if (before.default_value) {
      const auto name_of = [this](const StructType& members, size_t index) {
        return NamesOf(members).at(members.fields[index].name);
      };
      after.default_value =
          RewriteValue(schema_, before, *before.default_value, {.name_of = name_of});
    }
    return after.constraints != before.constraints || after.default_value != before.default_value;
  }

  std::string Column(const std::string& reference) {
    const size_t dot = reference.rfind('.');
    if (dot == std::string::npos) return Table(reference);
    const std::string table = reference.substr(0, dot);
    return Format("{}.{}", Table(table), NameIn(ColumnsOf(table), reference.substr(dot + 1)));
  }

  // A table or column outside the schema is taken to be renamed in the same way.
  std::string Table(const std::string& name) const {
    if (tables_.empty()) return name;
    return tables_.contains(name) ? tables_.at(name) : Qualified(name);
  }
  std::string NameIn(const Names& names, const std::string& name) const {
    return names.contains(name) ? names.at(name) : Plain(name);
  }

  const Names& ColumnsOf(const std::string& table) {
    static const StructType kUnknown;
    const auto known = schema_.named_types.find(table);
    const auto* members =
        known == schema_.named_types.end() ? nullptr : known->second->As<StructType>();
    return NamesOf(members != nullptr ? *members : kUnknown);
  }

  TypePtr RenamedTable(const TypePtr& type, const std::string& old_name) const {
    if (tables_.at(old_name) == old_name || type->name != old_name) return type;
    Type table = *type;
    table.name = tables_.at(old_name);
    table.aliases.push_back(old_name);
    return MakeType(std::move(table));
  }

  const Schema& schema_;
  NameStyle style_;
  SchemaFormat target_;
  Names tables_;  // empty if they keep their names
  std::unordered_map<const StructType*, Names> members_;
  std::vector<Finding> losses_;
};

}  // namespace

Result<Rewritten> Rename(const Schema& schema, NameStyle style, SchemaFormat target) {
  return Renamer(schema, style, target).Run();
}

}  // namespace weir
