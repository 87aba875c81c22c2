#include "hub/sync/merge.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "hub/sync/columns.h"
#include "schema/spelling.h"

namespace weir::hub::sync {
namespace {

using Fields = std::vector<Field>;
using Winner = MergeOptions::Winner;

// One column on each side. Any may be null.
struct Trio {
  const Field* base = nullptr;
  const Field* git = nullptr;
  const Field* live = nullptr;
};

// Git's fields in its order, then those that only the table has.
std::vector<Trio> Trios(const Fields& base, const Fields& git, const Fields& live,
                        const MergeOptions& options) {
  const auto git_in_base = Counterparts(git, base, options.git_shares_ids);
  const auto base_in_live = Counterparts(base, live, options.live_shares_ids);
  const auto git_in_live = Counterparts(git, live, false);
  std::vector<Trio> trios;
  std::set<const Field*> taken;
  for (size_t i = 0; i < git.size(); ++i) {
    const Field* before = git_in_base[i];
    trios.push_back({before, &git[i], before ? base_in_live[before - base.data()] : nullptr});
    taken.insert(trios.back().live);
  }
  // The table may have made Git's change already.
  for (size_t i = 0; i < git.size(); ++i) {
    if (!trios[i].live && taken.insert(git_in_live[i]).second) trios[i].live = git_in_live[i];
  }
  std::map<const Field*, const Field*> base_of;
  for (size_t i = 0; i < base.size(); ++i) base_of[base_in_live[i]] = &base[i];
  for (const Field& field : live) {
    if (!taken.contains(&field)) trios.push_back({base_of[&field], nullptr, &field});
  }
  return trios;
}

// NOLINTBEGIN(misc-no-recursion): reading has bounded the depth.
class Merger {
 public:
  Merger(const MergeOptions& options, Merged& merged) : options_(options), merged_(merged) {}

  Fields MergeMembers(const Fields& base, const Fields& git, const Fields& live,
                      const std::string& path) {
    std::vector<Trio> trios = Trios(base, git, live, options_);
    if (options_.is_link || !TakesGitsOrder(trios, path)) {
      std::ranges::stable_sort(trios, {}, [](const Trio& t) { return std::pair(!t.live, t.live); });
    }
    Fields fields;
    std::set<std::string> names;
    for (const Trio& trio : trios) {
      const std::string own = FieldPath(path, (trio.git ? trio.git : trio.live)->name);
      std::optional<Field> field = MergeMember(trio, own);
      if (!field) continue;
      if (!names.insert(ToLower(field->name)).second) Conflict(own, "two columns take its name");
      fields.push_back(*std::move(field));
    }
    return fields;
  }

 private:
  // Returns whether Git wins.
  bool Conflict(const std::string& path, std::string_view what) {
    merged_.conflicts.push_back(Format("{}: {}", path.empty() ? "the table" : path, what));
    return options_.winner != Winner::kSource;
  }
  bool SourceChange(const std::string& path, std::string_view what) {
    merged_.source_changes.push_back(Format("{}: {}", path.empty() ? "the table" : path, what));
    return options_.winner == Winner::kGitWholly;
  }

  template <typename T>
  bool TakesGits(const T& base, const T& git, const T& live, const std::string& path,
                 std::string_view aspect) {
    if (git == live) return false;
    if (live == base) return true;
    if (git == base) return SourceChange(path, Format("its {} changed in the source", aspect));
    return Conflict(path, Format("Git and the source differ in its {}", aspect));
  }

  bool TakesGitsOrder(std::vector<Trio> trios, const std::string& path) {
    std::erase_if(trios, [](const Trio& trio) { return !trio.base || !trio.git || !trio.live; });
    if (std::ranges::is_sorted(trios, {}, &Trio::live)) return true;
    std::ranges::sort(trios, {}, &Trio::base);
    return std::ranges::is_sorted(trios, {}, &Trio::live) ||
           SourceChange(path, "its columns were reordered in the source");
  }

  std::optional<Field> MergeMember(const Trio& trio, const std::string& path) {
    const auto [base, git, live] = trio;
    if (git && live) return MergeField(base, *git, *live, path);
    const Field& only = git ? *git : *live;
    // A table that follows has its own comments, and lets more be null.
    const bool is_as_before = base && (options_.is_link ? TypeOutline(*base) == TypeOutline(only)
                                                        : Outline(*base) == Outline(only));
    if (git) {
      const bool adds =
          !base || (is_as_before ? SourceChange(path, "dropped in the source")
                                 : Conflict(path, "changed in Git, and dropped in the source"));
      return adds ? std::optional(Fresh(only, path)) : std::nullopt;
    }
    const bool drops =
        base ? is_as_before || Conflict(path, "dropped in Git, and changed in the source")
             : SourceChange(path, "added in the source");
    return drops ? std::nullopt : std::optional(only);
  }

  // Another table's ids and metadata mean nothing in this one.
  Field Fresh(const Field& git, const std::string& path) {
    NoteMetadata(git, Field(), path);
    Field field{.name = git.name,
                .type = git.type,
                .nullable = git.nullable || (options_.is_link && !git.name.empty()),
                .doc = git.doc,
                .tags = git.tags,
                .constraints = git.constraints};
    if (const auto* members = git.type->As<StructType>()) {
      field.type = MakeType(StructType{MergeMembers({}, members->fields, {}, path)});
    } else if (const auto* list = git.type->As<ListType>()) {
      field.type = MakeType(ListType{Fresh(list->element, ElementPath(path))});
    } else if (const auto* map = git.type->As<MapType>()) {
      field.type =
          MakeType(MapType{Fresh(map->key, KeyPath(path)), Fresh(map->value, ValuePath(path))});
    }
    return field;
  }

  void NoteMetadata(const Field& git, const Field& live, const std::string& path) {
    for (const auto& [key, value] : git.attributes.members()) {
      if (options_.is_link || key.starts_with("delta.columnMapping.")) continue;
      if (value == live.attributes[key]) continue;
      merged_.not_applied.push_back(Format("{}: its metadata {} is not applied", path, key));
    }
  }

  Field MergeField(const Field* base, const Field& git, const Field& live,
                   const std::string& path) {
    const Field unknown{.name = live.name, .nullable = true};
    const Field& before = base ? *base : unknown;
    Field field = live;
    NoteMetadata(git, live, path);
    if (TakesGits(ToLower(before.name), ToLower(git.name), ToLower(live.name), path, "name")) {
      field.name = git.name;
      field.aliases = {live.name};
    }
    if (TakesGits(before.nullable, git.nullable, live.nullable, path, "nullability")) {
      field.nullable = git.nullable || options_.is_link;
    }
    const bool keeps_own_doc = options_.is_link && !live.doc.empty() && live.doc != before.doc;
    if (!keeps_own_doc && TakesGits(before.doc, git.doc, live.doc, path, "comment")) {
      field.doc = git.doc;
    }
    field.tags = MergeTags(before.tags, git.tags, live.tags, path);
    if (TakesGits(base ? TypeOutline(*base) : "", TypeOutline(git), TypeOutline(live), path,
                  "type")) {
      field.type = Fresh(git, path).type;
      field.constraints = git.constraints;
      field.source_type.clear();
    } else if (TypeOutline(git) == TypeOutline(live)) {
      const bool was_alike = base && TypeOutline(*base) == TypeOutline(live);
      field.type = MergeWithin(was_alike ? base->type.get() : nullptr, *git.type, live.type, path);
    }
    return field;
  }

  // The types are of one kind.
  TypePtr MergeWithin(const Type* base, const Type& git, const TypePtr& live,
                      const std::string& path) {
    if (const auto* members = git.As<StructType>()) {
      return MakeType(
          StructType{MergeMembers(base ? base->As<StructType>()->fields : Fields(), members->fields,
                                  live->As<StructType>()->fields, path)});
    }
    if (const auto* list = git.As<ListType>()) {
      return MakeType(
          ListType{MergeField(base ? &base->As<ListType>()->element : nullptr, list->element,
                              live->As<ListType>()->element, ElementPath(path))});
    }
    const auto* map = git.As<MapType>();
    if (map == nullptr) return live;
    const MapType* before = base ? base->As<MapType>() : nullptr;
    const MapType& now = *live->As<MapType>();
    return MakeType(MapType{
        MergeField(before ? &before->key : nullptr, map->key, now.key, KeyPath(path)),
        MergeField(before ? &before->value : nullptr, map->value, now.value, ValuePath(path))});
  }

  std::vector<std::string> MergeTags(const std::vector<std::string>& base,
                                     const std::vector<std::string>& git,
                                     const std::vector<std::string>& live,
                                     const std::string& path) {
    std::map<std::string_view, std::array<std::string_view, 3>> by_key;
    for (const std::string& tag : base) by_key[TagKey(tag)][0] = tag;
    for (const std::string& tag : git) by_key[TagKey(tag)][1] = tag;
    for (const std::string& tag : live) by_key[TagKey(tag)][2] = tag;
    std::vector<std::string> tags;
    for (const auto& [key, sides] : by_key) {
      const bool is_gits = TakesGits(sides[0], sides[1], sides[2], path, Format("tag {}", key));
      if (const std::string_view tag = sides[is_gits ? 1 : 2]; !tag.empty()) tags.emplace_back(tag);
    }
    return tags;
  }

  const MergeOptions& options_;
  Merged& merged_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

Merged MergeColumns(const Schema* base, const Schema& git, const Schema& live,
                    const MergeOptions& options) {
  Merged merged{.schema = live};
  merged.schema.root.type = MakeType(StructType{
      Merger(options, merged)
          .MergeMembers(base ? base->fields() : Fields(), git.fields(), live.fields(), "")});
  return merged;
}

Schema NoColumns() { return {.format = "spark", .root = {.type = MakeType(StructType{})}}; }

}  // namespace weir::hub::sync
