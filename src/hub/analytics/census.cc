#include "hub/analytics/census.h"

#include <algorithm>

#include "hub/gate/docket.h"
#include "hub/observations/moments.h"
#include "io/file.h"
#include "policy/contracts/judge.h"
#include "store/layout.h"

namespace weir::hub {
namespace {

constexpr std::string_view kCensusFile = "weir-census-1.json";

Status CountSubject(const store::Store& store, const store::Subject& subject, Census& census) {
  Census::History history{.is_live = !subject.LiveVersions().empty()};
  for (const int number : subject.versions) {
    WEIR_ASSIGN_OR_RETURN(
        const Json metadata,
        store.JsonFile(
            Format("{}/{}", store::VersionFolder(subject.folder, number), store::kMetadataFile)));
    const int64_t made = ParseMoment(metadata["createdAt"].text()).value_or(0);
    history.versions.push_back(
        {static_cast<int>(made / kMillisInDay), !metadata["breakingChanges"].items().empty()});
  }
  census.subjects.push_back({subject.context, subject.name, subject.platform, {}, subject.folder});
  census.histories.push_back(std::move(history));
  return {};
}

// One that cannot be read covers no table; the gate is where it is judged.
Status CountContract(const store::Store& store, const std::string& path, Census& census) {
  census.contracts.erase(path);
  const Result<std::string> bytes = store.File(path);
  if (!bytes && bytes.error().kind == ErrorKind::kNotFound) return {};
  WEIR_RETURN_IF_ERROR(bytes);
  std::vector<std::string>& tables = census.contracts[path];
  const Result<policy::ContractFile> contract = policy::ReadContractFile(*bytes);
  if (!contract) return {};
  for (const policy::ContractObject& object : contract->objects) tables.push_back(object.table);
  if (contract->objects.size() == 1) tables.push_back(contract->id);
  return {};
}

Result<Census> CountAll(const store::Store& store) {
  Census census{.commit = store.commit()};
  WEIR_ASSIGN_OR_RETURN(const std::vector<store::Subject> subjects, store.Subjects());
  for (const store::Subject& subject : subjects) {
    WEIR_RETURN_IF_ERROR(CountSubject(store, subject, census));
  }
  WEIR_ASSIGN_OR_RETURN(const auto listing, store.List(std::string(store::kContractFolder)));
  for (const std::string& name : listing.files) {
    if (!name.ends_with(gate::kContractSuffix)) continue;
    WEIR_RETURN_IF_ERROR(
        CountContract(store, Format("{}/{}", store::kContractFolder, name), census));
  }
  return census;
}

// Fails unless the store's commit descends from the earlier one.
Result<Census> CountChanges(const store::Store& store, const Census& earlier) {
  WEIR_ASSIGN_OR_RETURN(const store::Change change, store::Change::Open({.folder = store.root(),
                                                                         .base = earlier.commit,
                                                                         .head = store.commit()}));
  if (change.fork.commit() != earlier.commit) return Invalid("it is another branch");
  const gate::Docket docket = gate::Docket::Of(change.files);
  Census census{.commit = store.commit(), .contracts = earlier.contracts};
  for (size_t i = 0; i < earlier.subjects.size(); ++i) {
    if (docket.subjects.contains(earlier.subjects[i].folder)) continue;
    census.subjects.push_back(earlier.subjects[i]);
    census.histories.push_back(earlier.histories[i]);
  }
  for (const auto& [folder, files] : docket.subjects) {
    WEIR_ASSIGN_OR_RETURN(const store::Subject subject, store.SubjectAt(folder));
    if (!subject.versions.empty()) WEIR_RETURN_IF_ERROR(CountSubject(store, subject, census));
  }
  for (const store::FileChange& file : docket.contracts) {
    WEIR_RETURN_IF_ERROR(CountContract(store, file.path, census));
  }
  return census;
}

// A subject is [context, name, platform, folder, is live, versions]. A version is twice its day,
// and one more if it breaks.
std::string SavedCensus(const Census& census) {
  Json subjects = Json::Array();
  for (size_t i = 0; i < census.subjects.size(); ++i) {
    const store::Subject& subject = census.subjects[i];
    Json versions = Json::Array();
    for (const auto [day, breaks] : census.histories[i].versions) {
      versions.Push((2 * day) + (breaks ? 1 : 0));
    }
    subjects.Push(Json::Array({subject.context, subject.name, subject.platform, subject.folder,
                               census.histories[i].is_live, std::move(versions)}));
  }
  Json contracts = Json::Object();
  for (const auto& [path, tables] : census.contracts) contracts.Add(path, StringList(tables));
  Json tree = Json::Object({{"commit", census.commit}});
  tree.Add("subjects", std::move(subjects));
  tree.Add("contracts", std::move(contracts));
  return ToJson(tree);
}

// Of no commit if there is no such file, or it is damaged.
Census LoadCensus(const std::filesystem::path& file) {
  constexpr size_t kPartsOfSubject = 6;
  const Json tree = ParseJson(ReadFile(file, 8 * kMaxSchemaBytes).value_or("")).value_or(Json());
  Census census{.commit = tree["commit"].text()};
  for (const Json& subject : tree["subjects"].items()) {
    const std::vector<Json>& parts = subject.items();
    if (parts.size() != kPartsOfSubject) return {};
    census.subjects.push_back(
        {parts[0].text(), parts[1].text(), parts[2].text(), {}, parts[3].text()});
    Census::History& history = census.histories.emplace_back();
    history.is_live = parts[4] == Json(true);
    for (const Json& version : parts.back().items()) {
      const auto packed = static_cast<int>(version.AsInt().value_or(0));
      history.versions.push_back({packed / 2, packed % 2 != 0});
    }
  }
  for (const auto& [path, tables] : tree["contracts"].members()) {
    census.contracts[path] = TextsOf(tables);
  }
  return census;
}

}  // namespace

Result<std::shared_ptr<const Census>> CensusCache::Of(const store::Store& store) {
  const std::scoped_lock lock(mutex_);
  const std::filesystem::path file = store.private_folder() / kCensusFile;
  const bool is_first = latest_ == nullptr;
  if (is_first) latest_ = std::make_shared<Census>(LoadCensus(file));
  if (latest_->commit == store.commit()) return latest_;

  const auto count_all = [&](const Error&) { return CountAll(store); };
  WEIR_ASSIGN_OR_RETURN(Census census, latest_->commit.empty()
                                           ? CountAll(store)
                                           : CountChanges(store, *latest_).or_else(count_all));
  // The folder may be read-only, which costs only time.
  if (is_first) std::ignore = WriteFileAtomically(file, SavedCensus(census));
  latest_ = std::make_shared<Census>(std::move(census));
  return latest_;
}

}  // namespace weir::hub
