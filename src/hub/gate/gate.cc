#include "hub/gate/gate.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "hub/gate/contracts.h"
#include "hub/gate/hearing.h"
#include "hub/gate/ids.h"
#include "hub/gate/impact.h"
#include "hub/gate/subjects.h"
#include "hub/observations/flows.h"
#include "store/layout.h"

namespace weir::hub {
namespace gate {
namespace {

using enum policy::GateRule;
using Kind = store::FileChange::Kind;

Status JudgeSettings(Hearing& hearing, const store::FileChange& file) {
  const Place place{.file = file.path};
  if (hearing.Clashes(place, file)) return {};
  if (file.kind == Kind::kRemoved) {
    hearing.Object(place, kSettingsInvalid, "Without it the repository is no store.");
  } else if (const auto read = ReadGovernance(hearing.change.proposed); !read) {
    return hearing.Object(place, kSettingsInvalid, read.error());
  } else if (file.kind == Kind::kEdited) {
    hearing.Object(place, kSettingsChanged,
                   "This edit counts once it is merged; the base's file has judged this change.");
  }
  return {};
}

Status JudgeRegistryFile(Hearing& hearing, const store::FileChange& file) {
  const Place place{.file = file.path};
  if (hearing.Clashes(place, file)) return {};
  const Result<Json> read = hearing.change.proposed.JsonFile(file.path);
  if (!read && file.kind != Kind::kRemoved)
    return hearing.Object(place, kSettingsInvalid, read.error());
  hearing.Object(place, kSettingsChanged,
                 "Subjects without a mode of their own inherit it from here.");
  return {};
}

Status JudgeLineageFile(Hearing& hearing, const store::FileChange& file) {
  const Place place{.file = file.path};
  if (hearing.Clashes(place, file)) return {};
  const Result<std::vector<Flow>> flows = DeclaredFlows(hearing.change.proposed);
  return flows ? Status() : hearing.Object(place, kSyntax, flows.error());
}

void JudgeStray(Hearing& hearing, const store::FileChange& file) {
  if (file.kind == Kind::kRemoved) return;
  const char* rightful =
      file.path.starts_with(store::kContractFolder)
          ? "Nothing reads this file: a contract is contracts/<id>.odcs.yaml."
          : "Nothing reads this file: a schema is <subject>/v<number>/schema.<type>.";
  hearing.Object({.file = file.path}, kStrayFile,
                 file.irregular ? "A store holds no links or submodules." : rightful);
}

// Every file that the store will have, as if it were new.
Result<Docket> WholeDocket(const store::Store& store) {
  std::vector<store::FileChange> files;
  for (const std::string_view root : {store::kSchemaRoot, store::kContractFolder}) {
    WEIR_ASSIGN_OR_RETURN(auto paths, FilesUnder(store, std::string(root)));
    for (std::string& path : paths) files.push_back({std::move(path)});
  }
  return Docket::Of(files);
}

Status JudgeFiles(Hearing& hearing) {
  const bool whole = hearing.options.whole_store;
  Docket docket = Docket::Of(hearing.change.files);
  WEIR_ASSIGN_OR_RETURN(const Docket all, whole ? WholeDocket(hearing.change.proposed) : Docket());
  for (const auto& [folder, files] : all.subjects) docket.subjects.try_emplace(folder);

  if (docket.settings) WEIR_RETURN_IF_ERROR(JudgeSettings(hearing, *docket.settings));
  if (docket.registry) WEIR_RETURN_IF_ERROR(JudgeRegistryFile(hearing, *docket.registry));
  if (!docket.lineage) docket.lineage = all.lineage;
  if (docket.lineage) WEIR_RETURN_IF_ERROR(JudgeLineageFile(hearing, *docket.lineage));
  for (const store::FileChange& file : docket.strays) JudgeStray(hearing, file);
  for (const store::FileChange& file : all.strays) JudgeStray(hearing, file);
  Contracts contracts(hearing);
  WEIR_RETURN_IF_ERROR(contracts.JudgeFiles(docket.contracts, all.contracts));
  for (const auto& [folder, files] : docket.subjects) {
    WEIR_RETURN_IF_ERROR(JudgeSubject(hearing, contracts, folder, files));
  }
  return JudgeIdFiles(hearing, docket.ids, all.ids);
}

// By file, each once: a contract, for one, is reached from its own side and from its table's.
void Tidy(policy::Ruling& ruling) {
  auto& objections = ruling.objections;
  std::ranges::sort(objections, {}, [](const policy::Objection& o) {
    return std::tie(o.file, o.line, o.rule, o.field, o.message);
  });
  objections.erase(std::ranges::unique(objections).begin(), objections.end());
  for (const policy::RuleSummary& rule : policy::AllRules()) {
    if (std::ranges::contains(objections, rule.id, &policy::Objection::rule)) {
      ruling.rules.push_back(rule);
    }
  }
}

}  // namespace

Result<Hearing> Hear(const store::Change& change, const GateOptions& options) {
  WEIR_ASSIGN_OR_RETURN(Governance governance, In(Format("in the base, {:.12}", change.base_commit),
                                                  ReadGovernance(change.base)));
  Hearing hearing(change, options, std::move(governance));
  hearing.ruling.base = change.base_commit;
  hearing.ruling.head = change.saver.empty() ? change.head_commit : "staged";
  WEIR_RETURN_IF_ERROR(JudgeFiles(hearing));
  WEIR_RETURN_IF_ERROR(JudgeImpact(hearing));
  Tidy(hearing.ruling);
  return hearing;
}

}  // namespace gate

Result<policy::Ruling> JudgeChange(const store::Change& change, const GateOptions& options) {
  WEIR_ASSIGN_OR_RETURN(gate::Hearing hearing, gate::Hear(change, options));
  return std::move(hearing.ruling);
}

bool AwaitsApproval(const policy::Ruling& ruling) {
  return !ruling.passed() && std::ranges::all_of(ruling.objections, [](const policy::Objection& o) {
    return o.severity != policy::Severity::kError || !o.exemption.empty() ||
           o.rule.starts_with("approval_");
  });
}

}  // namespace weir::hub
