#include "data/validate/outputs.h"

namespace weir::data {
namespace {

// Tokens are a stored format, and cannot be changed to suit a spreadsheet unless the user says so.
Status CheckFormulas(const Validation& request, const Plan& plan) {
  WEIR_ASSIGN_OR_RETURN(const FileFormat format, FormatOfPath(request.output));
  if (request.escape_formulas || (format != FileFormat::kCsv && format != FileFormat::kTsv)) {
    return {};
  }
  for (const PlannedColumn& column : plan.columns) {
    // A nested value is written as JSON, which starts with a bracket.
    if (!column.protection || column.path.size() > 1 || !CanStartFormula(*column.protection)) {
      continue;
    }
    return Invalid(
        "{}: a spreadsheet would take some tokens of {} for formulas; write Parquet or JSON Lines, "
        "or give --formulas escape or keep",
        request.output.string(), column.name);
  }
  return {};
}

}  // namespace

Status Outputs::Open(const Validation& request, const Plan& plan, const Source& source) {
  if (!request.output.empty()) {
    WEIR_RETURN_IF_ERROR(CheckFormulas(request, plan));
    for (int i = 0; i < request.pace.threads; ++i) {
      WEIR_ASSIGN_OR_RETURN(passed_.emplace_back(), PassedRows::Make(plan, keys_));
    }
    WEIR_ASSIGN_OR_RETURN(output_, Sink::Open(request.output, source.schema(),
                                              request.escape_formulas.value_or(false)));
  }
  if (!request.rejects.empty()) {
    WEIR_ASSIGN_OR_RETURN(quarantine_, Quarantine::Make(plan, keys_));
    // The data is inside JSON here, so escaping can only touch the contract's own names.
    WEIR_ASSIGN_OR_RETURN(rejects_, Sink::Open(request.rejects, Quarantine::Columns(), true));
  }
  return {};
}

Result<Continuation> Outputs::Prepare(int thread, const Batch& batch, const Verdicts& verdicts,
                                      Fate mildest) {
  std::vector<Continuation> appends;
  if (output_) {
    WEIR_ASSIGN_OR_RETURN(const auto rows, passed_[thread].From(batch, verdicts));
    appends.push_back(output_->Prepare(rows));
  }
  if (rejects_ && !verdicts.failures.empty()) {
    WEIR_ASSIGN_OR_RETURN(const auto rows, quarantine_->From(batch, verdicts, mildest));
    appends.push_back(rejects_->Prepare(rows));
  }
  return [appends = std::move(appends)]() mutable -> Status {
    for (Continuation& append : appends) WEIR_RETURN_IF_ERROR(append());
    return {};
  };
}

Status Outputs::Write(const Source& source, const Report& report, const Pace& pace,
                      const VerdictsOf& verdicts_of) {
  // A row that only warns is in one file or the other, never in both.
  const bool rejected = !report.rejection.empty();
  if (rejected) output_.reset();
  if (!output_ && !(rejects_ && (rejected ? report.failed : report.held) > 0)) return {};
  return ScanInOrder(
      source, "writing", pace, [&](int thread, const Batch& batch) -> Result<Continuation> {
        WEIR_ASSIGN_OR_RETURN(const Verdicts verdicts, verdicts_of(thread, batch));
        return Prepare(thread, batch, verdicts, rejected ? Fate::kWarned : Fate::kHeld);
      });
}

// As in Spark, the quarantine comes first: no row is left out without being kept elsewhere.
Status Outputs::Publish() {
  if (rejects_) WEIR_RETURN_IF_ERROR(rejects_->Finish());
  if (output_) WEIR_RETURN_IF_ERROR(output_->Finish());
  if (rejects_) WEIR_RETURN_IF_ERROR(rejects_->Publish());
  return output_ ? output_->Publish() : Status();
}

}  // namespace weir::data
