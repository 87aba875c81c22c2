#include "jni/kernel/kernel.h"

#include "formats/spark/reader.h"
#include "guard/seal.h"

namespace weir::jni {

Result<std::unique_ptr<Kernel>> Kernel::Open(std::string_view contract_file,
                                             std::string_view file_name, std::string_view object,
                                             std::string_view table_schema) {
  WEIR_ASSIGN_OR_RETURN(const Contract contract, In(file_name, ReadContract(contract_file)));
  WEIR_ASSIGN_OR_RETURN(const Schema table,
                        In("the table's schema", spark::ReadStructType(table_schema)));
  WEIR_ASSIGN_OR_RETURN(Plan plan, In(file_name, Bind(contract, object, table)));
  WEIR_ASSIGN_OR_RETURN(Guard guard, In(file_name, Guard::Make(plan)));
  return std::make_unique<Kernel>(std::move(plan), std::move(guard));
}

Kernel::Kernel(Plan plan, Guard guard)
    : plan_(std::move(plan)), guard_(std::move(guard)), tokenizers_(plan_.columns.size()) {}

Result<const PlannedColumn*> Kernel::FindColumn(int column) const {
  if (column < 0 || column >= std::ssize(plan_.columns)) {
    return Invalid("the plan has no column {}", column);
  }
  return &plan_.columns[column];
}

Result<Tokenizer*> Kernel::FindTokenizer(int column) {
  WEIR_ASSIGN_OR_RETURN(const PlannedColumn* found, FindColumn(column));
  if (!found->protection) return Invalid("the column {} is not protected", found->name);
  if (!tokenizers_[column]) {
    WEIR_ASSIGN_OR_RETURN(tokenizers_[column], keys_.TokenizerFor(*found->protection));
  }
  return tokenizers_[column].get();
}

Result<std::string> Kernel::Stamp(int column) {
  // So that a key of the wrong size is refused before any job starts.
  WEIR_RETURN_IF_ERROR(FindTokenizer(column));
  const Protection& protection = *plan_.columns[column].protection;
  WEIR_ASSIGN_OR_RETURN(const Key* key, keys_.KeyFor(protection));
  return weir::Stamp(protection, key);
}

Result<bool> Kernel::CanSeal() {
  const Result<const Key*> key = keys_.Find(kQuarantineKey);
  if (!key && key.error().kind == ErrorKind::kNotFound) return false;
  WEIR_RETURN_IF_ERROR(key);
  WEIR_RETURN_IF_ERROR(weir::Seal(**key, {}, output_.text));  // checks its size
  return true;
}

Result<std::vector<int32_t>> Kernel::Check(int column, const Batch& batch) {
  WEIR_ASSIGN_OR_RETURN(const PlannedColumn* found, FindColumn(column));
  WEIR_ASSIGN_OR_RETURN(const ColumnView values, input_.Load(batch, found->encoding));
  std::vector<int32_t> pairs;
  for (const Violation& violation : guard_.Run(column, values)) {
    pairs.push_back(static_cast<int32_t>(violation.value));
    pairs.push_back(static_cast<int32_t>(violation.rule));
  }
  return pairs;
}

Result<const TextColumn*> Kernel::Tokenize(int column, const Batch& batch) {
  WEIR_ASSIGN_OR_RETURN(Tokenizer * tokenizer, FindTokenizer(column));
  WEIR_ASSIGN_OR_RETURN(const ColumnView values, input_.Load(batch, Encoding::kBytes));
  WEIR_RETURN_IF_ERROR(tokenizer->Run(CipherDirection::kEncrypt, values, output_));
  return &output_.text;
}

Result<const TextColumn*> Kernel::Detokenize(int column, const Batch& batch) {
  WEIR_ASSIGN_OR_RETURN(Tokenizer * tokenizer, FindTokenizer(column));
  WEIR_ASSIGN_OR_RETURN(const ColumnView values, input_.Load(batch, Encoding::kBytes));
  const PlannedColumn& planned = plan_.columns[column];
  const Method method = planned.protection->method;
  if (values.size > 0 && !IsReversible(method)) {
    return Invalid("the clear value of {} is needed, but {} cannot be reversed", planned.name,
                   MethodName(method));
  }
  WEIR_RETURN_IF_ERROR(tokenizer->Run(CipherDirection::kDecrypt, values, output_));
  if (!output_.failed.empty()) {
    return Invalid("a value is not one of this key's {} tokens", MethodName(method));
  }
  return &output_.text;
}

Result<const TextColumn*> Kernel::Seal(const Batch& rows) {
  WEIR_ASSIGN_OR_RETURN(const Key* key, keys_.Find(kQuarantineKey));
  WEIR_ASSIGN_OR_RETURN(const ColumnView values, input_.Load(rows, Encoding::kBytes));
  WEIR_RETURN_IF_ERROR(weir::Seal(*key, values, output_.text));
  return &output_.text;
}

Result<const TextColumn*> Kernel::Unseal(const Batch& rows) {
  WEIR_ASSIGN_OR_RETURN(const Key* key, keys_.Find(kQuarantineKey));
  WEIR_ASSIGN_OR_RETURN(const ColumnView values, input_.Load(rows, Encoding::kBytes));
  WEIR_RETURN_IF_ERROR(weir::Unseal(*key, values, output_.text));
  return &output_.text;
}

Result<bool> Kernel::Holds(int rule, std::string_view measured, int64_t total) const {
  if (rule < 0 || rule >= std::ssize(plan_.rules) || plan_.rules[rule].threshold.empty()) {
    return Invalid("the plan has no rule {} with a threshold", rule);
  }
  // The text is not quoted: a query's answer may be a protected value.
  const std::optional<Number> number = Number::Parse(measured);
  if (!number) return Invalid("the rule '{}' did not measure a number", plan_.rules[rule].name);
  return plan_.rules[rule].threshold.Holds(*number, total);
}

bool Kernel::TooManyFailed(int64_t failed, int64_t rows) const {
  return !plan_.max_failed.Holds(Number(failed), rows);
}

}  // namespace weir::jni
