// Keys as 128 bits that tell nothing about them, so that they can be spilled to disk.
//
// A single number is taken as it is, and any other key is hashed with XXH3. The result is then
// encrypted under a key that exists only in this process's memory.
#pragma once

#include <arrow/type_fwd.h>

#include <span>
#include <vector>

#include "base/result.h"
#include "data/validate/flat.h"
#include "data/validate/key_spill.h"
#include "guard/key.h"
#include "guard/scrambler.h"

namespace weir::data {

// In the order of their rows. A row has none with a NULL in it, and through lists may have many.
struct Keys {
  std::vector<int32_t> rows;
  std::vector<Digest> digests;
};

// For one thread at a time.
class KeyDigester {
 public:
  // Digesters of one `secret` agree. It has 16 bytes.
  static Result<KeyDigester> Make(const Key& secret);

  // The keys that `columns` form together. The result is valid until the next call.
  Result<const Keys*> Run(std::span<const Flat> columns, size_t rule);

 private:
  void Read(const Flat& column, Keys& keys);

  Scrambler scramble_;
  uint64_t seed_ = 0;
  Encoder encoder_;
  Keys keys_;
  Keys more_;
};

}  // namespace weir::data
