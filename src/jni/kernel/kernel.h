// What a JNI handle stands for: one contract, bound to one table. It knows nothing of Java.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "contract/plan.h"
#include "guard/guard.h"
#include "guard/tokenizer.h"
#include "jni/kernel/batch.h"
#include "keys/key_ring.h"

namespace weir::jni {

// Used by one thread at a time; kernels share nothing. Keys are found when first needed. Columns
// and rules are numbered as in the plan.
class Kernel {
 public:
  // `table_schema` is Spark's StructType JSON.
  static Result<std::unique_ptr<Kernel>> Open(std::string_view contract_file,
                                              std::string_view file_name, std::string_view object,
                                              std::string_view table_schema);

  Kernel(Plan plan, Guard guard);

  const Plan& plan() const { return plan_; }

  void OfferKey(std::string_view name, std::string_view hex) { keys_.Offer(name, hex); }
  Result<std::string> Stamp(int column);
  Result<bool> CanSeal();

  // Pairs of a value's index and a rule's.
  Result<std::vector<int32_t>> Check(int column, const Batch& batch);
  // These results are valid until the next call.
  Result<const TextColumn*> Tokenize(int column, const Batch& batch);
  // Fails unless every value is a token.
  Result<const TextColumn*> Detokenize(int column, const Batch& batch);
  Result<const TextColumn*> Seal(const Batch& rows);
  Result<const TextColumn*> Unseal(const Batch& rows);

  Result<bool> Holds(int rule, std::string_view measured, int64_t total) const;
  bool TooManyFailed(int64_t failed, int64_t rows) const;

 private:
  Result<const PlannedColumn*> FindColumn(int column) const;
  Result<Tokenizer*> FindTokenizer(int column);

  Plan plan_;
  Guard guard_;
  KeyRing keys_;
  std::vector<std::unique_ptr<Tokenizer>> tokenizers_;  // by column
  BatchBuffers input_;
  Tokens output_;
};

}  // namespace weir::jni
