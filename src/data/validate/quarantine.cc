#include "data/validate/quarantine.h"

#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_nested.h>
#include <arrow/array/util.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>

#include <algorithm>
#include <chrono>
#include <map>

#include "data/json_values.h"
#include "data/or_throw.h"
#include "guard/seal.h"

namespace weir::data {
namespace {

using Paths = std::vector<std::span<const Step>>;

Result<std::string> RandomUuid() {
  WEIR_ASSIGN_OR_RETURN(const Key random, Key::Generate(16));
  std::string text = random.RevealHex();
  text[12] = '4';
  text[16] = "89ab"[random.data()[8] >> 6];
  for (const size_t dash : {8, 13, 18, 23}) text.insert(dash, "-");
  return text;
}

// The rest of those paths that start at the member `name`.
Paths Beneath(const Paths& paths, std::string_view name) {
  Paths rest;
  for (const auto path : paths) {
    if (path[0].field == name) rest.push_back(path.subspan(1));
  }
  return rest;
}

// `value` without what `hidden` leads to. A list or a map that holds such a value goes whole.
std::optional<Json> Without(const Json& value, const Paths& hidden) {
  const auto ends_here = [](auto path) {
    return path.empty() || path[0].kind != Step::Kind::kField;
  };
  if (std::ranges::any_of(hidden, ends_here)) return std::nullopt;
  if (hidden.empty() || value.is_null()) return value;
  Json rest = Json::Object();
  for (const auto& [name, member] : value.members()) {
    if (auto shown = Without(member, Beneath(hidden, name))) rest.Add(name, *std::move(shown));
  }
  if (rest.members().empty()) return std::nullopt;
  return rest;
}

std::shared_ptr<arrow::DataType> Instant() {
  return arrow::timestamp(arrow::TimeUnit::MICRO, "UTC");
}

std::shared_ptr<arrow::DataType> ReasonList() {
  return arrow::list(arrow::struct_({{"rule", arrow::utf8()}, {"column", arrow::utf8()}}));
}

}  // namespace

std::shared_ptr<arrow::Schema> Quarantine::Columns() {
  return arrow::schema({{"write_id", arrow::utf8()},
                        {"table", arrow::utf8()},
                        {"contract", arrow::utf8()},
                        {"contract_version", arrow::utf8()},
                        {"failed_at", Instant()},
                        {"reasons", ReasonList()},
                        {"row", arrow::utf8()},
                        {"sealed", arrow::binary()}});
}

Result<Quarantine> Quarantine::Make(const Plan& plan, KeyRing& keys) {
  Quarantine quarantine;
  quarantine.plan_ = &plan;
  const Result<const Key*> key = keys.Find(kQuarantineKey);
  if (key) {
    quarantine.key_ = *key;
    TextColumn nothing;
    WEIR_RETURN_IF_ERROR(Seal(**key, {}, nothing));  // checks its size
  } else if (key.error().kind != ErrorKind::kNotFound) {
    return std::unexpected(key.error());
  } else if (plan.NeedsSealKey()) {
    return Invalid("the rejects hold protected values, to be encrypted: {}", key.error().message);
  }
  for (const PlannedColumn& column : plan.columns) {
    if (column.protection) quarantine.protected_.emplace_back(column.path);
  }
  WEIR_ASSIGN_OR_RETURN(quarantine.write_id_, RandomUuid());
  quarantine.failed_at_ =
      std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
  return quarantine;
}

std::shared_ptr<arrow::Array> Quarantine::Reasons(std::span<const Failure> failures,
                                                  const arrow::Schema& schema) const {
  const auto builder = OrThrow(arrow::MakeBuilder(ReasonList()));
  auto& lists = static_cast<arrow::ListBuilder&>(*builder);
  auto& reasons = static_cast<arrow::StructBuilder&>(*lists.value_builder());
  const auto add = [&](std::string_view rule, std::string_view column) {
    OrThrow(reasons.Append());
    OrThrow(static_cast<arrow::StringBuilder*>(reasons.field_builder(0))->Append(rule));
    OrThrow(static_cast<arrow::StringBuilder*>(reasons.field_builder(1))->Append(column));
  };
  int32_t last_row = -1;
  for (const auto [row, rule] : failures) {
    if (std::exchange(last_row, row) != row) OrThrow(lists.Append());
    if (rule < plan_->rules.size()) {
      add(plan_->rules[rule].name, plan_->rules[rule].column);
    } else {
      add(kTypeRule, schema.field(static_cast<int>(rule - plan_->rules.size()))->name());
    }
  }
  return OrThrow(builder->Finish());
}

Result<std::shared_ptr<arrow::Array>> Quarantine::Sealed(const TextColumn& rows,
                                                         int64_t count) const {
  if (key_ == nullptr) return OrThrow(arrow::MakeArrayOfNull(arrow::binary(), count));
  TextColumn sealed;
  WEIR_RETURN_IF_ERROR(Seal(*key_, rows.view(), sealed));
  arrow::BinaryBuilder column;
  for (int64_t i = 0; i < count; ++i) OrThrow(column.Append(sealed.view().text(i)));
  return OrThrow(column.Finish());
}

Result<std::shared_ptr<arrow::RecordBatch>> Quarantine::From(const Batch& batch,
                                                             const Verdicts& verdicts,
                                                             Fate mildest) const {
  std::vector<Failure> failures = verdicts.failures;
  std::erase_if(failures, [&](Failure failure) { return verdicts.fates[failure.row] < mildest; });
  std::ranges::sort(failures);
  std::multimap<int64_t, const Unfit*> unfit;
  for (const Unfit& value : batch.unfit) unfit.emplace(value.row, &value);

  arrow::StringBuilder shown_rows;
  TextColumn whole_rows;
  for (int64_t row = 0; row < batch.rows->num_rows(); ++row) {
    if (verdicts.fates[row] < mildest) continue;
    Json whole = RowAsJson(*batch.rows, row);
    Json shown = Without(whole, protected_).value_or(Json::Object());
    for (auto [at, end] = unfit.equal_range(row); at != end; ++at) {
      const std::string& name = batch.rows->column_name(at->second->column);
      whole.Set(name, at->second->value);
      if (Beneath(protected_, name).empty()) shown.Set(name, at->second->value);
    }
    OrThrow(shown_rows.Append(ToJson(shown)));
    if (key_ != nullptr) WEIR_RETURN_IF_ERROR(whole_rows.Append(ToJson(whole)));
  }

  const int64_t count = shown_rows.length();
  const auto each = [&](const arrow::Scalar& value) {
    return OrThrow(arrow::MakeArrayFromScalar(value, count));
  };
  WEIR_ASSIGN_OR_RETURN(const auto sealed, Sealed(whole_rows, count));
  return arrow::RecordBatch::Make(
      Columns(), count,
      {each(arrow::StringScalar(write_id_)), each(arrow::StringScalar(plan_->object)),
       each(arrow::StringScalar(plan_->id)), each(arrow::StringScalar(plan_->version)),
       each(arrow::TimestampScalar(failed_at_, Instant())),
       Reasons(failures, *batch.rows->schema()), OrThrow(shown_rows.Finish()), sealed});
}

}  // namespace weir::data
