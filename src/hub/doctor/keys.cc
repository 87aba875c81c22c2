// The keys that the store's contracts name.
#include <map>

#include "base/text.h"
#include "contract/contract.h"
#include "hub/doctor/doctor.h"
#include "keys/key_ring.h"
#include "store/layout.h"

namespace weir::hub {
namespace {

struct KeyNeeds {
  std::vector<Protection> protections;
  bool quarantines = false;
};

// NOLINTNEXTLINE(misc-no-recursion): contracts are read with a limit on nesting.
void CollectNeeds(const Property& property, KeyNeeds& needs) {
  if (property.protection) needs.protections.push_back(*property.protection);
  needs.quarantines |= std::ranges::contains(property.rules, Action::kQuarantine, &Rule::action) ||
                       property.on_fail == Action::kQuarantine;
  for (const auto* children : {&property.properties, &property.items, &property.entry}) {
    for (const Property& child : *children) CollectNeeds(child, needs);
  }
}

Result<KeyNeeds> NeedsOf(const store::Store& store, const std::string& path) {
  WEIR_ASSIGN_OR_RETURN(const Contract contract, store.File(path).and_then(ReadContract));
  KeyNeeds needs;
  for (const Property& object : contract.objects) CollectNeeds(object, needs);
  return needs;
}

// A machine that runs no job needs no key, so one that is absent is only a warning.
Diagnosis DiagnoseKey(const std::string& name, const Status& usable, KeyRing& ring) {
  const Result<std::string> fingerprint =
      usable.and_then([&] { return ring.Find(name); }).and_then([](const Key* key) {
        return key->Fingerprint();
      });
  if (fingerprint) return {"key", name, Diagnosis::Status::kOk, "fingerprint " + *fingerprint};
  const bool is_absent = fingerprint.error().kind == ErrorKind::kNotFound;
  return {"key", name, is_absent ? Diagnosis::Status::kWarning : Diagnosis::Status::kFailed,
          fingerprint.error().message};
}

}  // namespace

std::vector<Diagnosis> DiagnoseKeys(const store::Store& store) {
  std::vector<Diagnosis> all;
  KeyRing ring;
  std::map<std::string, Status> usable;
  const std::string folder(store::kContractFolder);
  const store::Listing listing = store.List(folder).value_or(store::Listing());
  for (const std::string& file : listing.files) {
    if (!file.ends_with(".odcs.yaml")) continue;
    const std::string path = Format("{}/{}", folder, file);
    const Result<KeyNeeds> needs = NeedsOf(store, path);
    if (!needs) {
      all.push_back({"store", path, Diagnosis::Status::kFailed, needs.error().message});
      continue;
    }
    for (const Protection& protection : needs->protections) {
      if (protection.key.empty() || !usable[protection.key]) continue;
      usable[protection.key] = ring.TokenizerFor(protection).transform([](const auto&) {});
    }
    if (needs->quarantines && !needs->protections.empty()) usable[std::string(kQuarantineKey)];
  }
  for (const auto& [name, status] : usable) all.push_back(DiagnoseKey(name, status, ring));
  return all;
}

}  // namespace weir::hub
