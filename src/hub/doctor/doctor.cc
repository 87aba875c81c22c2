#include "hub/doctor/doctor.h"

#include "base/text.h"
#include "data/module/module.h"
#include "hub/discovery/browse.h"
#include "hub/open_state.h"
#include "io/process.h"
#include "net/url.h"
#include "policy/report/wording.h"

namespace weir::hub {
namespace {

Diagnosis DiagnosisOf(std::string area, std::string name, const Result<std::string>& found) {
  return {std::move(area), std::move(name),
          found ? Diagnosis::Status::kOk : Diagnosis::Status::kFailed,
          found ? *found : found.error().message};
}

void DiagnoseInstall(std::vector<Diagnosis>& all) {
  const auto loaded = [](const auto&) { return std::string("it loads"); };
  all.push_back(DiagnosisOf("install", "data files", data::LoadModule().transform(loaded)));
  all.push_back(
      DiagnosisOf("install", "libcurl", net::ParseUrl("https://example.com").transform(loaded)));
  const Result<ProcessResult> git = RunProcess({.arguments = {"git", "--version"}});
  all.push_back(
      git ? Diagnosis{"install", "git", Diagnosis::Status::kOk, std::string(Trim(git->output))}
          : Diagnosis{"install", "git", Diagnosis::Status::kWarning,
                      "it is not on PATH; hooks and a server's remote need it"});
}

Diagnosis DiagnoseConnection(std::string area, const Source& source, const store::Store& store,
                             bool connects) {
  if (!connects) return {std::move(area), source.name, Diagnosis::Status::kSkipped, "--offline"};
  const Json tried = TestSource(source, {store.root()});
  if (tried["reachable"] != true) {
    return {std::move(area), source.name, Diagnosis::Status::kFailed, tried["error"].text()};
  }
  return {std::move(area), source.name, Diagnosis::Status::kOk,
          Format("{} answers in {} ms", source.type().title, tried["milliseconds"].text())};
}

void DiagnoseStore(const store::Store& store, bool connects, std::vector<Diagnosis>& all) {
  const auto counted = [](const std::vector<store::Subject>& subjects) {
    return policy::Counted(subjects.size(), "subject");
  };
  const auto named = [](const auto& state) { return state->file().string(); };
  all.push_back(DiagnosisOf("store", store.root().string(), store.Subjects().transform(counted)));
  if (std::error_code ignored; exists(StateFile(store), ignored)) {
    all.push_back(DiagnosisOf("store", "state", OpenState(store).transform(named)));
  }
  const Config config = store.ReadConfig().value_or(Config());
  for (const Source& source : config.deployment.sources) {
    all.push_back(DiagnoseConnection("source", source, store, connects));
  }
  for (const Region& region : config.deployment.regions) {
    all.push_back(DiagnoseConnection("region", {region.name, region.registry}, store, connects));
  }
  std::ranges::move(DiagnoseKeys(store), std::back_inserter(all));
}

}  // namespace

std::string_view DiagnosisStatusName(Diagnosis::Status status) {
  constexpr std::array<std::string_view, 4> kNames = {"ok", "skipped", "warning", "failed"};
  return kNames[static_cast<size_t>(status)];
}

std::vector<Diagnosis> Diagnose(const std::filesystem::path& store, bool connects) {
  std::vector<Diagnosis> all;
  DiagnoseInstall(all);
  if (const Result<store::Store> opened = store::Store::Open(store)) {
    DiagnoseStore(*opened, connects, all);
  } else {
    const bool is_optional = store.empty() && opened.error().kind == ErrorKind::kNotFound;
    all.push_back({"store", "weir.yaml",
                   is_optional ? Diagnosis::Status::kSkipped : Diagnosis::Status::kFailed,
                   opened.error().message});
  }
  std::ranges::move(DiagnoseSpark(), std::back_inserter(all));
  return all;
}

}  // namespace weir::hub
