#include "cli/alert_commands.h"

#include <algorithm>

#include "cli/output.h"
#include "cli/store_option.h"
#include "hub/observations/breaks.h"
#include "hub/saved_report.h"
#include "hub/send_alerts.h"
#include "policy/report/report.h"
#include "policy/report/wording.h"

namespace weir::cli {
namespace {

Option ReportArgument() {
  return {.name = "REPORT",
          .help = "A report of weir check in JSON or YAML; - for standard input",
          .required = true};
}

Result<Outcome> RunReport(const Arguments& arguments) {
  WEIR_ASSIGN_OR_RETURN(const policy::Ruling ruling, hub::LoadReport(arguments.Value("REPORT")));
  Print(policy::Render(ruling, arguments.Value("--format")));
  if (arguments.Has("--post")) {
    WEIR_RETURN_IF_ERROR(In("--post", hub::PostBreaks(arguments.Value("--post"), ruling)));
  }
  return Outcome::kFine;
}

std::string StatusOf(const hub::Delivery& delivery, bool dry_run) {
  if (delivery.failure) return "failed";
  if (delivery.findings == 0) return "skipped";
  return dry_run ? "planned" : "sent";
}

void PrintDeliveries(const Arguments& arguments, const std::vector<hub::Delivery>& deliveries) {
  std::vector<std::vector<std::string>> rows;
  Json list = Json::Array();
  for (const hub::Delivery& each : deliveries) {
    const std::string status = StatusOf(each, arguments.Has("--dry-run"));
    const Json error = each.failure ? Json(each.failure->message) : Json();
    rows.push_back(
        {each.channel, each.type, status, policy::Counted(each.findings, "finding"), error.text()});
    list.Push(Json::Object({{"channel", each.channel},
                            {"type", each.type},
                            {"status", status},
                            {"findings", each.findings},
                            {"error", error}}));
  }
  if (WantsText(arguments)) {
    Print(Table(rows));
  } else {
    PrintReport(arguments, Json::Object({{"deliveries", list}}));
  }
}

Result<Outcome> RunAlert(const Arguments& arguments) {
  // A script's unset variable must not mean the branch's own weir.yaml.
  if (arguments.Has("--config") && arguments.Value("--config").empty()) {
    return Invalid("--config needs a file");
  }
  WEIR_ASSIGN_OR_RETURN(const std::vector<hub::Delivery> deliveries,
                        hub::SendAlerts({.report = arguments.Value("REPORT"),
                                         .store = arguments.Value("--store"),
                                         .config = arguments.Value("--config"),
                                         .channels = arguments.Values("--channel"),
                                         .link = arguments.Value("--link"),
                                         .dry_run = arguments.Has("--dry-run")}));
  PrintDeliveries(arguments, deliveries);
  const size_t failed =
      std::ranges::count_if(deliveries, [](const auto& each) { return each.failure.has_value(); });
  if (failed == 0) return Outcome::kFine;
  return Fail(ErrorKind::kIo, "could not send to {} of {}", failed,
              policy::Counted(deliveries.size(), "channel"));
}

}  // namespace

Command ReportCommand() {
  return {.name = "report",
          .summary = "Print a saved report of weir check in another format",
          .example = "weir report check.json --format markdown",
          .options = {ReportArgument(),
                      {.name = "--format",
                       .help = "How to print it",
                       .choices = policy::ReportFormats(),
                       .default_value = "text"},
                      {.name = "--post",
                       .help = "Also count its breaks in the analytics of the server at this URL, "
                               "with the token in $WEIR_TOKEN"}},
          .run = RunReport};
}

Command AlertCommand() {
  return {.name = "alert",
          .summary = "Send a saved report's findings by webhook, Slack or e-mail",
          .example = "weir alert check.json --config base-weir.yaml",
          .options = {ReportArgument(),
                      {.name = "--channel",
                       .help = "Only this channel; may be repeated",
                       .kind = Option::Kind::kRepeated},
                      {.name = "--config",
                       .help = "Take the channels from this weir.yaml. In CI, give the base's"},
                      {.name = "--link", .help = "A URL to send along, such as the pull request's"},
                      {.name = "--dry-run",
                       .help = "Say what each channel would get, and send nothing",
                       .kind = Option::Kind::kFlag},
                      StoreOption(),
                      FormatOption()},
          .run = RunAlert};
}

}  // namespace weir::cli
