#include "hub/browse_store.h"

#include "hub/service/released.h"

namespace weir::hub {

Result<store::Writer::Initialized> InitStore(const std::filesystem::path& store) {
  return store::Writer::Init(store);
}

Result<std::vector<store::Version>> ListSubjects(const std::filesystem::path& store) {
  WEIR_ASSIGN_OR_RETURN(const store::Store opened, store::Store::Open(store));
  WEIR_ASSIGN_OR_RETURN(const std::vector<store::Subject> subjects, opened.Subjects());
  std::vector<store::Version> latest;
  for (const store::Subject& subject : subjects) {
    WEIR_ASSIGN_OR_RETURN(store::Version version, opened.Read(subject, subject.Latest()));
    latest.push_back(std::move(version));
  }
  return latest;
}

Result<store::Version> FindVersion(const std::filesystem::path& store, std::string_view reference) {
  WEIR_ASSIGN_OR_RETURN(const store::Reference parsed, store::ParseReference(reference));
  WEIR_ASSIGN_OR_RETURN(const store::Store opened, store::Store::Open(store));
  return opened.Resolve(parsed);
}

Result<store::Version> FindVersionById(const std::filesystem::path& store, int id) {
  WEIR_ASSIGN_OR_RETURN(const store::Store opened, store::Store::Open(store));
  return HolderOfId(opened, id, /*context=*/{});
}

}  // namespace weir::hub
