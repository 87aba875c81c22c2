// Failed rows in the form of Spark's quarantine table, which is a stored format.
#pragma once

#include <arrow/type_fwd.h>

#include <memory>
#include <string>

#include "data/validate/judge.h"
#include "keys/key_ring.h"

namespace weir::data {

// Makes the rows of `--rejects`. Many threads may share it.
class Quarantine {
 public:
  static std::shared_ptr<arrow::Schema> Columns();

  // `plan` and `keys` must outlive it.
  static Result<Quarantine> Make(const Plan& plan, KeyRing& keys);

  // The rows whose fate is `mildest` or worse.
  Result<std::shared_ptr<arrow::RecordBatch>> From(const Batch& batch, const Verdicts& verdicts,
                                                   Fate mildest) const;

 private:
  std::shared_ptr<arrow::Array> Reasons(std::span<const Failure> failures,
                                        const arrow::Schema& schema) const;
  Result<std::shared_ptr<arrow::Array>> Sealed(const TextColumn& rows, int64_t count) const;

  const Plan* plan_ = nullptr;
  const Key* key_ = nullptr;  // null if there is none, and none is needed
  std::vector<std::span<const Step>> protected_;
  std::string write_id_;
  int64_t failed_at_ = 0;
};

}  // namespace weir::data
