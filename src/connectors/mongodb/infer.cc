#include "connectors/mongodb/infer.h"

#include <algorithm>

namespace weir::connectors::mongodb {
namespace {

constexpr size_t kMostFields = 500;
constexpr size_t kMostUniformFields = 50;
constexpr size_t kFewestRareKeys = 8;

void Absorb(std::unique_ptr<Place>& target, std::unique_ptr<Place> other) {
  if (!other) return;
  Place& place = Ensure(target);
  place.count += other->count;
  place.objects += other->objects;
  place.types.merge(other->types);
  for (auto& [key, member] : other->members) Absorb(place.members[key], std::move(member));
  Absorb(place.entries, std::move(other->entries));
  Absorb(place.elements, std::move(other->elements));
}

// Whether it has too many keys for a record, or many that all hold the same.
bool IsTooWide(const Place& place, bool is_root) {
  const auto& members = place.members;
  if (members.size() > kMostFields) return true;
  return !is_root && members.size() > kMostUniformFields &&
         std::ranges::all_of(members, [&](const auto& member) {
           return member.second->types == members.begin()->second->types;
         });
}

// Whether most of its keys hardly ever come again, as people's names would.
bool HasPassingKeys(const Place& place) {
  const int64_t seldom = std::min(std::max(place.objects / 100, int64_t{1}), place.objects / 3);
  const size_t rare = std::ranges::count_if(
      place.members, [&](const auto& member) { return member.second->count <= seldom; });
  return rare >= kFewestRareKeys && rare * 2 > place.members.size();
}

// Whether keys that are plainly data outnumber the rest, which are then likely data as well.
bool HasMostlyEntries(const Place& place) {
  int64_t named = 0;
  for (const auto& [key, member] : place.members) named += member->count;
  return place.entries && place.entries->count > named;
}

// Of an object that is used as a dictionary, only keys that nearly every one has remain fields.
void FoldDataKeys(Place& place, bool is_root) {
  if (!IsTooWide(place, is_root) && !HasPassingKeys(place) && !HasMostlyEntries(place)) return;
  const auto fold = [&](const auto& is_field) {
    std::erase_if(place.members, [&](auto& member) {
      if ((is_root && member.first == "_id") || is_field(*member.second)) return false;
      Absorb(place.entries, std::make_unique<Place>(std::move(*member.second)));
      return true;
    });
  };
  fold([&](const Place& member) {
    return (is_root || place.objects > 1) && member.count * 10 >= place.objects * 9;
  });
  if (IsTooWide(place, is_root)) fold([](const Place&) { return false; });
}

// Drivers write a number in the smallest type that holds it, so the widest stands for all.
void WidenNumbers(std::set<std::string_view>& types) {
  bool has_wider = false;
  for (const std::string_view type : {"decimal", "double", "long", "int"}) {
    if (has_wider) types.erase(type);
    has_wider |= types.contains(type);
  }
}

Json Infer(Place& place, bool is_root);

void AddProperties(Place& place, bool is_root, Json& schema) {
  FoldDataKeys(place, is_root);
  Json properties = Json::Object();
  Json required = Json::Array();
  const auto add = [&](const std::string& key, Place& member) {
    if (member.count >= place.objects) required.Push(key);
    properties.Add(key, Infer(member, false));
  };
  if (place.members.contains("_id")) add("_id", *place.members["_id"]);
  for (auto& [key, member] : place.members) {
    if (key != "_id") add(key, *member);
  }
  if (!required.items().empty()) schema.Add("required", std::move(required));
  if (!place.members.empty()) schema.Add("properties", std::move(properties));
  if (place.entries) {
    schema.Add("additionalProperties", Infer(*place.entries, false));
  } else if (!place.members.empty()) {
    // In an open object, a new field would count as a breaking change, and a lost one would not.
    schema.Add("additionalProperties", false);
  }
}

Json Infer(Place& place, bool is_root) {
  WidenNumbers(place.types);
  const bool is_nullable = place.types.erase("null") > 0;
  std::vector<Json> branches;
  for (const std::string_view type : place.types) {
    Json& branch = branches.emplace_back(Json::Object({{"bsonType", type}}));
    if (type == "object") AddProperties(place, is_root, branch);
    if (type == "array" && place.elements) branch.Add("items", Infer(*place.elements, false));
  }
  if (branches.empty()) return Json::Object();  // null says nothing of a type
  if (branches.size() == 1) {
    if (is_nullable) branches[0].Set("bsonType", Json::Array({*place.types.begin(), "null"}));
    return branches[0];
  }
  if (is_nullable) branches.push_back(Json::Object({{"bsonType", "null"}}));
  return Json::Object({{"anyOf", Json::Array(std::move(branches))}});
}

}  // namespace

Json InferValidator(Sample sample) { return Infer(sample.root(), true); }

}  // namespace weir::connectors::mongodb
