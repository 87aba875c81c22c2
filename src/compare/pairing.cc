#include "compare/pairing.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/text.h"
#include "formats/name_style.h"
#include "schema/spelling.h"

namespace weir {
namespace {

using Sources = std::vector<const Field*>;

size_t IndexIn(const StructType& owner, const Field* field) { return field - owner.fields.data(); }

// Finds the sources that are still missing, by ever weaker evidence.
class Matcher {
 public:
  Matcher(const StructType& reader, const StructType& writer, Dialect dialect, Sources& sources)
      : reader_(reader), writer_(writer), dialect_(dialect), sources_(sources) {}

  void Run() {
    if (dialect_.ids_decide) ById();
    ByName();
    const Naming naming =
        std::max(dialect_.naming, dialect_.ignores_case ? Naming::kAnyCase : Naming::kExact);
    if (naming != Naming::kExact) ByLooseName(naming);
    if (dialect_.shares_ids && !dialect_.ids_decide && !dialect_.has_wire) ById();
  }

 private:
  void Fill(const auto& find) {
    for (size_t i = 0; i < sources_.size(); ++i) {
      if (sources_[i] == nullptr) sources_[i] = find(reader_.fields[i]);
    }
  }

  // The writer's fields that nothing reads yet.
  Sources Unread() const {
    Sources unread;
    for (const Field& field : writer_.fields) unread.push_back(&field);
    for (const Field* source : sources_) {
      if (source != nullptr) unread[IndexIn(writer_, source)] = nullptr;
    }
    std::erase(unread, nullptr);
    return unread;
  }

  // The field that `look_up` gives for the reader's name, or else for an alias.
  const Field* Named(const Field& reader, const auto& look_up) const {
    if (const Field* named = look_up(reader.name)) {
      return dialect_.ids_decide && reader.id && named->id ? nullptr : named;
    }
    for (const std::string& alias : reader.aliases) {
      if (const Field* named = look_up(alias)) return named;
    }
    return nullptr;
  }

  void ById() {
    std::unordered_map<int64_t, const Field*> by_id;
    for (const Field* field : Unread()) {
      if (field->id) by_id.emplace(*field->id, field);
    }
    Fill([&](const Field& field) {
      return field.id ? std::exchange(by_id[*field.id], nullptr) : nullptr;
    });
  }

  void ByName() {
    Sources sorted;
    sorted.reserve(writer_.fields.size());
    for (const Field& field : writer_.fields) sorted.push_back(&field);
    // Lengths first: they settle most comparisons.
    const auto key = [](const Field* field) {
      return std::pair(field->name.size(), std::string_view(field->name));
    };
    std::ranges::sort(sorted, {}, key);
    const auto look_up = [&](std::string_view name) {
      const auto found = std::ranges::lower_bound(sorted, std::pair(name.size(), name), {}, key);
      return found != sorted.end() && (*found)->name == name ? *found : nullptr;
    };
    Fill([&](const Field& field) { return Named(field, look_up); });
  }

  void ByLooseName(Naming naming) {
    std::unordered_map<std::string, const Field*> by_key;
    for (const Field* field : Unread()) by_key.emplace(NameKey(field->name, naming), field);
    const auto take = [&](const std::string& name) {
      return std::exchange(by_key[NameKey(name, naming)], nullptr);
    };
    Fill([&](const Field& field) { return Named(field, take); });
  }

  const StructType& reader_;
  const StructType& writer_;
  Dialect dialect_;
  Sources& sources_;
};

// How many fields are the same from the start. Most versions only append, which takes no search.
size_t CommonStart(const StructType& a, const StructType& b, Dialect dialect) {
  const auto same = [dialect](const Field& x, const Field& y) {
    return x.name == y.name && (!dialect.ids_decide || x.id == y.id);
  };
  return std::ranges::mismatch(a.fields, b.fields, same).in1 - a.fields.begin();
}

// Whether any of the reader's fields after the common start may have a source.
bool NeedsSearch(const StructType& reader, const StructType& writer, size_t same) {
  return std::ranges::any_of(std::span(reader.fields).subspan(same), [&](const Field& field) {
    return same < writer.fields.size() || !field.aliases.empty();
  });
}

// The pairs in which `old_of` has each of NEW's fields, then OLD's that it leaves over.
std::vector<Sides<Field>> InOrder(Sides<StructType> structs, const Sources& old_of) {
  std::vector<Sides<Field>> pairs;
  pairs.reserve(old_of.size());
  std::vector<bool> taken(structs.before->fields.size());
  for (size_t i = 0; i < old_of.size(); ++i) {
    pairs.push_back({old_of[i], &structs.after->fields[i]});
    if (old_of[i] != nullptr) taken[IndexIn(*structs.before, old_of[i])] = true;
  }
  for (size_t i = 0; i < taken.size(); ++i) {
    if (!taken[i]) pairs.push_back({&structs.before->fields[i], nullptr});
  }
  return pairs;
}

// One of OLD's fields, or none, for each of NEW's, and none twice.
Sources OneToOne(Sides<StructType> structs, const Sources& backward, const Sources& forward,
                 Dialect dialect) {
  const StructType& before = *structs.before;
  const StructType& after = *structs.after;
  Sources old_of(after.fields.size());
  std::vector<bool> taken(before.fields.size());
  size_t paired = 0;
  const auto pair = [&](const Field* old_field, const Field* new_field) {
    if (old_field == nullptr || new_field == nullptr) return;
    const Field*& partner = old_of[IndexIn(after, new_field)];
    if (partner != nullptr || taken[IndexIn(before, old_field)]) return;
    taken[IndexIn(before, old_field)] = true;
    partner = old_field;
    ++paired;
  };
  for (size_t i = 0; i < backward.size(); ++i) {
    if (backward[i] != nullptr && forward[IndexIn(before, backward[i])] == &after.fields[i]) {
      pair(backward[i], &after.fields[i]);
    }
  }
  if (paired == std::min(backward.size(), forward.size())) return old_of;
  for (size_t i = 0; i < backward.size(); ++i) pair(backward[i], &after.fields[i]);
  for (size_t i = 0; i < forward.size(); ++i) pair(&before.fields[i], forward[i]);
  // Avro reads nothing by `field-id`, but it still tells what the author meant.
  const auto has_id = [](const Field& field) { return field.id.has_value(); };
  if (dialect.has_wire && std::ranges::any_of(after.fields, has_id)) {
    const Sources meant = SourcesOf(after, before, {});
    for (size_t i = 0; i < meant.size(); ++i) pair(meant[i], &after.fields[i]);
  }
  return old_of;
}

}  // namespace

std::string NameKey(const std::string& name, Naming naming) {
  if (naming == Naming::kExact) return name;
  const bool is_ascii = std::ranges::all_of(name, [](char c) { return (c & 0x80) == 0; });
  std::string key = is_ascii ? ToLower(name) : InStyle(name, NameStyle::kLower);
  if (naming == Naming::kAnyCase) return key;
  // Underscores in front often mark a system's own field.
  const std::string mark = key.substr(0, key.find_first_not_of('_'));
  std::erase_if(key, [](char c) { return c == '_' || c == '-' || c == ' '; });
  return mark + key;
}

Sources SourcesOf(const StructType& reader, const StructType& writer, Dialect dialect) {
  Sources sources(reader.fields.size());
  const size_t same = CommonStart(reader, writer, dialect);
  for (size_t i = 0; i < same; ++i) sources[i] = &writer.fields[i];
  if (NeedsSearch(reader, writer, same)) Matcher(reader, writer, dialect, sources).Run();
  return sources;
}

std::vector<FieldPair> PairUp(Sides<StructType> structs, Dialect dialect) {
  const StructType& before = *structs.before;
  const StructType& after = *structs.after;
  std::vector<FieldPair> pairs;
  pairs.reserve(after.fields.size());
  const size_t same = CommonStart(after, before, dialect);
  if (same == before.fields.size() && !NeedsSearch(after, before, same)) {
    for (size_t i = 0; i < after.fields.size(); ++i) {
      const Sides<Field> fields{i < same ? &before.fields[i] : nullptr, &after.fields[i]};
      pairs.push_back({fields, i < same ? fields : Sides<Field>()});
    }
    return pairs;
  }
  const Sources backward = SourcesOf(*structs.after, *structs.before, dialect);
  const Sources forward = SourcesOf(*structs.before, *structs.after, dialect);
  for (const Sides<Field> fields :
       InOrder(structs, OneToOne(structs, backward, forward, dialect))) {
    Sides<Field>& sources = pairs.emplace_back(fields).sources;
    if (fields.after != nullptr) sources.before = backward[IndexIn(*structs.after, fields.after)];
    if (fields.before != nullptr) sources.after = forward[IndexIn(*structs.before, fields.before)];
  }
  return pairs;
}

StructType PartsOf(const Schema& schema, const Schema& other) {
  StructType parts;
  std::unordered_set<std::string_view> listed;
  if (schema.parts.empty()) {
    parts.fields.emplace_back(schema.root).name = schema.name;
    listed.insert(schema.name);
  }
  const auto add = [&](const std::string& name) {
    const auto type = schema.named_types.find(name);
    if (type == schema.named_types.end() || !listed.insert(name).second) return;
    parts.fields.push_back({.name = name, .type = type->second});
  };
  std::ranges::for_each(schema.parts, add);
  std::ranges::for_each(other.parts, add);
  add(other.name);
  return parts;
}

std::vector<Sides<Field>> PairParts(Sides<StructType> parts, Dialect dialect) {
  Sources old_of = SourcesOf(*parts.after, *parts.before, {.naming = dialect.naming});
  if (dialect.is_one_format) return InOrder(parts, old_of);
  const auto key = [&](const Field& part) {
    return NameKey(std::string(ShortName(part.name)), std::max(dialect.naming, Naming::kAnyCase));
  };
  std::unordered_map<std::string, const Field*> unpaired;
  for (const Sides<Field> pair : InOrder(parts, old_of)) {
    if (pair.after == nullptr) unpaired.emplace(key(*pair.before), pair.before);
  }
  for (size_t i = 0; i < old_of.size(); ++i) {
    if (old_of[i] == nullptr)
      old_of[i] = std::exchange(unpaired[key(parts.after->fields[i])], nullptr);
  }
  return InOrder(parts, old_of);
}

}  // namespace weir
