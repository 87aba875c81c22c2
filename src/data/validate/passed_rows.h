#pragma once

#include <arrow/type_fwd.h>

#include <memory>
#include <span>
#include <vector>

#include "data/validate/judge.h"
#include "guard/tokenizer.h"
#include "keys/key_ring.h"

namespace weir::data {

// Makes the rows of `--output`. For one thread at a time.
class PassedRows {
 public:
  // `plan` must outlive it.
  static Result<PassedRows> Make(const Plan& plan, KeyRing& keys);

  // The rows that are not held back, with tokens for their protected values.
  Result<std::shared_ptr<arrow::RecordBatch>> From(const Batch& batch, const Verdicts& verdicts);

 private:
  struct Protected {
    const PlannedColumn* column;
    std::unique_ptr<Tokenizer> tokenizer;
  };

  Result<std::shared_ptr<arrow::ArrayData>> Tokenized(const std::shared_ptr<arrow::ArrayData>& data,
                                                      std::span<const Step> path,
                                                      Tokenizer& tokenizer);

  std::vector<Protected> protected_;
  Encoder encoder_;
};

// Whether a token can start like a formula although its value does not.
bool CanStartFormula(const Protection& protection);

}  // namespace weir::data
