#include "cli/validate.h"

#include <sched.h>

#include <algorithm>
#include <cstdlib>

#include "base/text.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/store_option.h"
#include "hub/validate.h"

namespace weir::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

// Each thread has buffers of its own, so more of them is the user's choice.
constexpr int kDefaultThreads = 4;
constexpr int kMaxThreads = 64;

Result<int> Threads(const Arguments& arguments) {
  cpu_set_t cores;
  const int usable = sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
  const int64_t threads = arguments.Count("--threads").value_or(std::min(usable, kDefaultThreads));
  if (threads < 1 || threads > kMaxThreads)
    return Invalid("--threads is from 1 to {}", kMaxThreads);
  return static_cast<int>(threads);
}

Result<data::CsvOptions> ReadCsvOptions(const Arguments& arguments) {
  data::CsvOptions csv{.nulls = arguments.Values("--null")};
  if (arguments.Has("--delimiter")) {
    std::string text = arguments.Value("--delimiter");
    if (text == "tab" || text == "\\t") text = "\t";
    if (text.size() != 1 || text.find_first_of("\"\r\n") == 0) {
      return Invalid("--delimiter is one ASCII character other than a quote, or 'tab'");
    }
    csv.delimiter = text[0];
  }
  if (arguments.Has("--decimal")) {
    csv.decimal_mark = arguments.Value("--decimal") == "comma" ? ',' : '.';
  }
  if (arguments.Has("--date-order")) {
    csv.date_order = arguments.Value("--date-order") == "dmy" ? data::DateOrder::kDayFirst
                                                              : data::DateOrder::kMonthFirst;
  }
  return csv;
}

Result<data::Validation> ValidateRequestOf(const Arguments& arguments) {
  data::Validation request{.data = arguments.Value("DATA"),
                           .skip_unrunnable = arguments.Has("--skip-unrunnable"),
                           .output = arguments.Value("--output"),
                           .rejects = arguments.Value("--rejects")};
  if (arguments.Has("--from")) {
    const auto& names = data::kFileFormatNames;
    request.format = static_cast<data::FileFormat>(
        std::ranges::find(names, arguments.Value("--from")) - names.begin());
  }
  if (arguments.Value("--pii") == "off") request.on_pii = data::OnPii::kIgnore;
  if (arguments.Value("--pii") == "reject") request.on_pii = data::OnPii::kReject;
  if (arguments.Has("--formulas")) {
    request.escape_formulas = arguments.Value("--formulas") == "escape";
  }
  for (const std::string& parent : arguments.Values("--parent")) {
    const size_t equals = parent.find('=');
    if (equals == parent.npos) return Invalid("--parent {}: write TABLE=FILE", parent);
    if (!request.parents.emplace(parent.substr(0, equals), parent.substr(equals + 1)).second) {
      return Invalid("--parent {}: that table has a file already", parent);
    }
  }
  WEIR_ASSIGN_OR_RETURN(request.csv, ReadCsvOptions(arguments));
  WEIR_ASSIGN_OR_RETURN(request.pace.threads, Threads(arguments));
  return request;
}

std::string RowCount(int64_t count) { return Format("{} row{}", count, count == 1 ? "" : "s"); }

std::string Findings(const data::Report& report) {
  Rows rows = {{"MISMATCH", "COLUMN", "DETAIL"}};
  if (report.mismatches.empty()) rows = {{"RULE", "COLUMN", "ACTION", "FAILED"}};
  for (const Finding& found : report.mismatches) {
    rows.push_back({found.rule, found.path, found.detail});
  }
  for (const data::RuleResult& rule : report.rules) {
    if (rule.holds && rule.was_run) continue;
    std::string failed = rule.was_run ? RowCount(rule.failed) : "not run";
    if (rule.measured) failed += ", but must be " + rule.threshold;
    rows.push_back({rule.rule, rule.column.empty() ? "-" : rule.column,
                    std::string(kActionNames[std::to_underlying(rule.action)]), failed});
  }
  return rows.size() == 1 ? "" : Table(rows) + "\n";
}

std::string Conclusion(const data::Report& report, const data::Validation& request) {
  Rows lines;
  const bool rejected = !report.rejection.empty();
  if (report.mismatches.empty()) {
    const int64_t warned = report.failed - report.held;
    lines.push_back(
        {Format("{} checked against {} {}: {} passed, {} failed{}.", RowCount(report.rows),
                report.contract, report.version, report.rows - report.failed, report.failed,
                warned > 0 ? Format(" ({} with warnings only)", warned) : "")});
    const auto wrote = [&](const std::filesystem::path& file, int64_t count) {
      if (!file.empty())
        lines.push_back({Format("Wrote {} to {}.", RowCount(count), file.string())});
    };
    if (!rejected) wrote(request.output, report.rows - report.held);
    wrote(request.rejects, rejected ? report.failed : report.held);
  }
  if (rejected) {
    lines.push_back({Format(
        "Rejected: {}.{}", report.rejection,
        request.output.empty() ? "" : Format(" {} was not written.", request.output.string()))});
  }
  return Table(lines);
}

Result<data::Report> WithProgress(const Arguments& arguments, data::Validation request) {
  Progress bar;
  request.pace.progress = std::bind_front(&Progress::Show, &bar);
  return hub::ValidateFile(arguments.Value("--contract"), arguments.Value("--store"), request);
}

Result<Outcome> RunValidate(const Arguments& arguments) {
  // Arrow's own allocator keeps some 20 MB more for each thread.
  setenv("ARROW_DEFAULT_MEMORY_POOL", "system", /*replace=*/0);
  WEIR_ASSIGN_OR_RETURN(const data::Validation request, ValidateRequestOf(arguments));
  WEIR_ASSIGN_OR_RETURN(const data::Report report, WithProgress(arguments, request));
  for (const std::string& warning : report.warnings) {
    Warn(Format("{}: {}", request.data.string(), warning));
  }
  for (const auto& [column, kind, matched, sampled] : report.pii) {
    Warn(
        Format("{}: {}: {}% of {} sampled values look like personal data ({}), and the contract "
               "does not protect it",
               request.data.string(), column, matched * 100 / sampled, sampled, kind));
  }
  if (WantsText(arguments)) {
    Print(Findings(report) + Conclusion(report, request));
  } else {
    PrintReport(arguments, data::ReportAsJson(report));
  }
  return report.has_findings() ? Outcome::kFindings : Outcome::kFine;
}

}  // namespace

Command ValidateCommand() {
  return {
      .name = "validate",
      .summary = "Apply a contract to a CSV, JSON Lines or Parquet file",
      .example = "weir validate new.csv --contract customers.odcs.yaml --output clean.parquet",
      .options =
          {
              {.name = "DATA", .help = "The file to check", .required = true},
              {.name = "--contract",
               .help = "A file, or the id of a contract in the store; add #object to choose one",
               .required = true},
              {.name = "--output", .help = "A file for the rows that may be written, tokenized"},
              {.name = "--rejects", .help = "A file for the other rows, in quarantine's form"},
              {.name = "--parent",
               .help = "TABLE=FILE: the rows that a foreign key points to",
               .kind = Option::Kind::kRepeated},
              {.name = "--skip-unrunnable",
               .help = "Go on without SQL rules, and foreign keys that have no --parent",
               .kind = Option::Kind::kFlag},
              {.name = "--pii",
               .help = "What to do if sampled values show unprotected personal data",
               .choices = {"warn", "reject", "off"},
               .default_value = "warn"},
              {.name = "--from",
               .help = "DATA's format, if its name does not say",
               .choices = {data::kFileFormatNames.begin(), data::kFileFormatNames.end()}},
              {.name = "--delimiter",
               .help = "CSV: one character, or tab; by default the header's"},
              {.name = "--decimal", .help = "CSV: the decimal mark", .choices = {"point", "comma"}},
              {.name = "--date-order",
               .help = "CSV: how to read 01/02/2024",
               .choices = {"dmy", "mdy"}},
              {.name = "--null",
               .help = "CSV: text that means NULL, besides an empty field",
               .kind = Option::Kind::kRepeated},
              {.name = "--formulas",
               .help = "A CSV output: whether text that starts with = + - @ gets an apostrophe",
               .choices = {"escape", "keep"}},
              {.name = "--threads",
               .help = "By default one a core, up to 4",
               .kind = Option::Kind::kCount},
              StoreOption(),
              FormatOption(),
          },
      .run = RunValidate};
}

}  // namespace weir::cli
