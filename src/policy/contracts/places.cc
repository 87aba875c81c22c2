#include "policy/contracts/places.h"

#include "schema/spelling.h"

namespace weir::policy {
namespace {

void Collect(const Place& place, std::vector<Place>& places) {
  places.push_back(place);
  const Property& parent = *place.property;
  for (const Property& member : parent.properties) {
    Collect({FieldPath(place.path, member.physical_name), &member, &parent}, places);
  }
  for (const Property& items : parent.items) {
    Collect({ElementPath(place.path), &items, &parent}, places);
  }
  if (parent.entry.empty()) return;
  Collect({KeyPath(place.path), &parent.entry.front(), &parent}, places);
  Collect({ValuePath(place.path), &parent.entry.back(), &parent}, places);
}

}  // namespace

std::vector<Place> PlacesOf(const Property& object) {
  std::vector<Place> places;
  Collect({"", &object, nullptr}, places);
  return places;
}

}  // namespace weir::policy
