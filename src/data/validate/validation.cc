#include "data/validate/validation.h"

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "base/text.h"
#include "data/column_types.h"
#include "data/or_throw.h"
#include "data/validate/key_rules.h"
#include "data/validate/outputs.h"
#include "data/validate/parents.h"
#include "data/validate/pii_sample.h"

namespace weir::data {
namespace {

namespace fs = std::filesystem;

// "db.customers" also goes by "customers".
bool NamesTable(std::string_view name, std::string_view table) {
  return ToLower("." + std::string(table)).ends_with(ToLower("." + std::string(name)));
}

class Validator {
 public:
  Validator(const Validation& request, const Property& object, const Source& source,
            const Plan& plan)
      : request_(request), object_(object), source_(source), plan_(plan) {}

  // What can be wrong with the contract's rules.
  Status Compile() {
    for (int i = 0; i < request_.pace.threads; ++i) {
      WEIR_ASSIGN_OR_RETURN(Judge judge, Judge::Make(plan_));
      judges_.push_back(std::move(judge));
    }
    WEIR_ASSIGN_OR_RETURN(keys_, KeyRules::Make(plan_, request_.pace));
    return SortRules();
  }

  Result<Report> Run(Outputs& outputs) {
    if (!parents_.empty()) WEIR_RETURN_IF_ERROR(FindOrphans());
    WEIR_ASSIGN_OR_RETURN(const Counts counts, Count());
    Report report = Conclude(plan_, counts, source_.schema()->field_names(), skipped_);
    if (request_.on_pii != OnPii::kIgnore) WEIR_RETURN_IF_ERROR(FindPii(report));
    WEIR_RETURN_IF_ERROR(outputs.Write(source_, report, request_.pace,
                                       std::bind_front(&Validator::VerdictsOf, this)));
    return report;
  }

 private:
  Status FindPii(Report& report) const {
    WEIR_ASSIGN_OR_RETURN(report.pii, SampleForPii(source_, plan_));
    if (request_.on_pii == OnPii::kReject && !report.pii.empty() && report.rejection.empty()) {
      report.rejection = "the contract leaves personal data unprotected";
    }
    return {};
  }

  const fs::path* ParentFile(const PlannedRule& rule) const {
    const fs::path* best = nullptr;
    for (const auto& [name, file] : request_.parents) {
      if (EqualsIgnoringCase(name, rule.parent)) return &file;
      if (NamesTable(name, rule.parent)) best = &file;
    }
    return best;
  }

  // Finds each foreign key's file, and the rules that cannot be run here.
  Status SortRules() {
    std::string unrunnable;
    for (size_t i = 0; i < plan_.rules.size(); ++i) {
      const PlannedRule& rule = plan_.rules[i];
      const bool is_sql = rule.kind == RuleKind::kPredicate || rule.kind == RuleKind::kQuery;
      if (!is_sql && rule.kind != RuleKind::kForeignKey) continue;
      if (const fs::path* file = is_sql ? nullptr : ParentFile(rule)) {
        parents_[i] = *file;
        continue;
      }
      skipped_.push_back(i);
      unrunnable += Format("\n  line {}: '{}'{} is not run: it needs {}", rule.line, rule.name,
                           rule.column.empty() ? "" : " on " + rule.column,
                           is_sql ? "Spark" : Format("--parent {}=FILE", rule.parent));
    }
    if (skipped_.empty() || request_.skip_unrunnable) return {};
    return Fail(ErrorKind::kUnsupported,
                "some rules cannot be run here; --skip-unrunnable runs the others{}", unrunnable);
  }

  // Parquet can leave the other columns unread.
  Pass JudgingPass(std::string_view stage) const {
    std::set<std::string> columns;
    for (const PlannedColumn& column : plan_.columns) columns.insert(column.path.front().field);
    for (const PlannedRule& rule : plan_.rules) {
      for (const Path& path : rule.paths) columns.insert(path.front().field);
    }
    return {stage, columns};
  }

  Status FindOrphans() {
    Pass pass = JudgingPass("reading foreign keys");
    std::map<size_t, std::vector<Path>> own_parents;  // a row may refer to another of its file
    for (const auto& [index, file] : parents_) {
      WEIR_RETURN_IF_ERROR(ReadParents(file, plan_, index, object_, *source_.schema(), request_.csv,
                                       request_.pace, *keys_));
      const PlannedRule& rule = plan_.rules[index];
      if (!EqualsIgnoringCase(rule.parent, object_.physical_name)) continue;
      own_parents[index] = ParentPaths(rule, *source_.schema()).value_or(std::vector<Path>());
      for (const Path& path : own_parents[index]) pass.columns->insert(path.front().field);
    }
    std::erase_if(own_parents, [](const auto& entry) { return entry.second.empty(); });
    const auto visit = [&](int thread, const Batch& batch) -> Status {
      for (const size_t rule : parents_ | std::views::keys) {
        WEIR_RETURN_IF_ERROR(keys_->AddChildren(thread, rule, batch));
      }
      for (const auto& [rule, paths] : own_parents) {
        const Verdicts verdicts = judges_[thread].Run(batch);
        WEIR_ASSIGN_OR_RETURN(
            const auto columns,
            ParentColumns(*batch.rows, paths, FlattenAll(*batch.rows, plan_.rules[rule].paths)));
        WEIR_RETURN_IF_ERROR(keys_->AddParents(thread, rule, columns, &verdicts));
      }
      return {};
    };
    WEIR_RETURN_IF_ERROR(Scan(source_, pass, request_.pace, visit));
    return keys_->FindOrphans();
  }

  Result<Verdicts> VerdictsOf(int thread, const Batch& batch) {
    Verdicts verdicts = judges_[thread].Run(batch);
    WEIR_RETURN_IF_ERROR(keys_->Blame(batch, verdicts));
    return verdicts;
  }

  Result<Counts> Count() {
    Counts total{.by_rule =
                     std::vector<int64_t>(plan_.rules.size() + source_.schema()->num_fields())};
    std::vector<Counts> shares(request_.pace.threads, total);
    const auto visit = [&](int thread, const Batch& batch) -> Status {
      WEIR_ASSIGN_OR_RETURN(const Verdicts verdicts, VerdictsOf(thread, batch));
      Counts& counts = shares[thread];
      counts.rows += batch.rows->num_rows();
      counts.failed += batch.rows->num_rows() - std::ranges::count(verdicts.fates, Fate::kPassed);
      counts.held += std::ranges::count(verdicts.fates, Fate::kHeld);
      for (const Failure& failure : verdicts.failures) ++counts.by_rule[failure.rule];
      for (const uint32_t rule : verdicts.tallied) ++counts.by_rule[rule];
      return keys_->AddKeys(thread, batch, verdicts);
    };
    WEIR_RETURN_IF_ERROR(Scan(source_, JudgingPass("checking"), request_.pace, visit));
    for (const Counts& share : shares) total.Add(share);
    WEIR_RETURN_IF_ERROR(keys_->FindRepeats(total));
    return total;
  }

  const Validation& request_;
  const Property& object_;
  const Source& source_;
  const Plan& plan_;
  std::vector<Judge> judges_;  // by thread
  std::unique_ptr<KeyRules> keys_;
  std::map<size_t, fs::path> parents_;  // by rule
  std::vector<size_t> skipped_;
};

// What changes when a file is written to.
auto Revision(const fs::path& file) {
  std::error_code ignored;
  return std::pair(file_size(file, ignored), last_write_time(file, ignored));
}

Result<Report> ValidateSource(const Source& source, const Property& object, const Plan& plan,
                              std::string_view label, const Validation& request,
                              const std::function<Status()>& before_publishing) {
  if (!plan.mismatches.empty()) return MismatchReport(plan);
  Validator validator(request, object, source, plan);
  WEIR_RETURN_IF_ERROR(In(label, validator.Compile()));
  Outputs outputs;
  WEIR_RETURN_IF_ERROR(outputs.Open(request, plan, source));
  WEIR_ASSIGN_OR_RETURN(Report report, validator.Run(outputs));
  WEIR_RETURN_IF_ERROR(before_publishing());
  WEIR_RETURN_IF_ERROR(outputs.Publish());
  return report;
}

}  // namespace

Result<Report> Validate(const Contract& contract, std::string_view object, std::string_view label,
                        const Validation& request) {
  WEIR_ASSIGN_OR_RETURN(const Property* found, In(label, FindObject(contract, object)));
  const auto format = request.format ? *request.format : FormatOfPath(request.data);
  if (!format) return Invalid("{}; or give --from", format.error().message);
  const auto check_unchanged = [&, first = Revision(request.data)]() -> Status {
    if (Revision(request.data) == first) return {};
    return Invalid("{}: the file changed while it was read", request.data.string());
  };
  return Catching(request.data.string(), [&]() -> Result<Report> {
    WEIR_ASSIGN_OR_RETURN(const auto source,
                          OpenSource(request.data, *format, *found, request.csv, request.pace));
    WEIR_ASSIGN_OR_RETURN(const Plan plan,
                          In(label, Bind(contract, object, ModelSchema(*source->schema()))));
    WEIR_ASSIGN_OR_RETURN(Report report,
                          ValidateSource(*source, *found, plan, label, request, check_unchanged));
    report.warnings = source->warnings();
    return report;
  });
}

}  // namespace weir::data
