#include "hub/doctor/doctor.h"

#include "cli/output.h"
#include "cli/setup_commands.h"
#include "cli/store_option.h"

namespace weir::cli {
namespace {

Result<Outcome> RunDoctor(const Arguments& arguments) {
  const std::vector<hub::Diagnosis> all =
      hub::Diagnose(arguments.Value("--store"), !arguments.Has("--offline"));
  std::vector<std::vector<std::string>> rows;
  Json checks = Json::Array();
  for (const auto& [area, name, status, detail] : all) {
    rows.push_back({std::string(DiagnosisStatusName(status)), area, name, detail});
    checks.Push(Json::Object({{"area", area},
                              {"name", name},
                              {"status", DiagnosisStatusName(status)},
                              {"detail", detail}}));
  }
  if (WantsText(arguments)) {
    Print(Table(rows));
  } else {
    PrintReport(arguments, Json::Object({{"checks", std::move(checks)}}));
  }
  return std::ranges::contains(all, hub::Diagnosis::Status::kFailed, &hub::Diagnosis::status)
             ? Outcome::kFindings
             : Outcome::kFine;
}

}  // namespace

Command DoctorCommand() {
  return {.name = "doctor",
          .summary = "Check the install, the store, its sources and keys, and the Spark set-up",
          .example = "weir doctor --store schemas",
          .options = {{.name = "--offline",
                       .help = "Connect to no source or region",
                       .kind = Option::Kind::kFlag},
                      StoreOption(),
                      FormatOption()},
          .run = RunDoctor};
}

}  // namespace weir::cli
