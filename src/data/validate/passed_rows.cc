#include "data/validate/passed_rows.h"

#include <arrow/array.h>
#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/compute/api_vector.h>
#include <arrow/datum.h>
#include <arrow/record_batch.h>

#include <algorithm>

#include "data/or_throw.h"
#include "data/sink.h"

namespace weir::data {
namespace {

std::shared_ptr<arrow::RecordBatch> WithoutHeld(const Batch& batch, const Verdicts& verdicts) {
  if (!std::ranges::contains(verdicts.fates, Fate::kHeld)) return batch.rows;
  arrow::BooleanBuilder kept;
  OrThrow(kept.Reserve(std::ssize(verdicts.fates)));
  for (const Fate fate : verdicts.fates) kept.UnsafeAppend(fate != Fate::kHeld);
  return OrThrow(arrow::compute::Filter(batch.rows, OrThrow(kept.Finish()))).record_batch();
}

}  // namespace

bool CanStartFormula(const Protection& protection) {
  return protection.method == Method::kSiv ||
         protection.alphabet.find_first_of(kFormulaStarts) != std::string::npos;
}

Result<PassedRows> PassedRows::Make(const Plan& plan, KeyRing& keys) {
  PassedRows rows;
  for (const PlannedColumn& column : plan.columns) {
    if (!column.protection) continue;
    WEIR_ASSIGN_OR_RETURN(auto tokenizer, keys.TokenizerFor(*column.protection));
    rows.protected_.push_back({&column, std::move(tokenizer)});
  }
  return rows;
}

Result<std::shared_ptr<arrow::ArrayData>> PassedRows::Tokenized(
    const std::shared_ptr<arrow::ArrayData>& data, std::span<const Step> path,
    Tokenizer& tokenizer) {
  if (path.empty()) {
    const ColumnView values = encoder_.Encode({.values = arrow::MakeArray(data)}, Encoding::kBytes);
    Tokens tokens;
    WEIR_RETURN_IF_ERROR(tokenizer.Run(CipherDirection::kEncrypt, values, tokens));
    const ColumnView text = tokens.text.view();
    arrow::StringBuilder column;
    for (size_t i = 0; i < values.size; ++i) {
      OrThrow(values.is_null(i) ? column.AppendNull() : column.Append(text.text(i)));
    }
    return OrThrow(column.Finish())->data();
  }
  std::shared_ptr<arrow::ArrayData> copy = data->Copy();
  std::shared_ptr<arrow::ArrayData>* child = &copy->child_data.front();
  if (path[0].kind == Step::Kind::kField) {
    const auto& record = static_cast<const arrow::StructType&>(*data->type);
    child = &copy->child_data[record.GetFieldIndex(path[0].field)];
  } else if (path[0].kind == Step::Kind::kValue) {  // a key is never protected
    *child = (*child)->Copy();
    child = &(*child)->child_data.back();
  }
  WEIR_ASSIGN_OR_RETURN(*child, Tokenized(*child, path.subspan(1), tokenizer));
  return copy;
}

Result<std::shared_ptr<arrow::RecordBatch>> PassedRows::From(const Batch& batch,
                                                             const Verdicts& verdicts) {
  const std::shared_ptr<arrow::RecordBatch> clear = WithoutHeld(batch, verdicts);
  arrow::ArrayDataVector columns = clear->column_data();
  for (const auto& [planned, tokenizer] : protected_) {
    auto& column = columns[clear->schema()->GetFieldIndex(planned->path.front().field)];
    WEIR_ASSIGN_OR_RETURN(column,
                          Tokenized(column, std::span(planned->path).subspan(1), *tokenizer));
  }
  return arrow::RecordBatch::Make(clear->schema(), clear->num_rows(), columns);
}

}  // namespace weir::data
