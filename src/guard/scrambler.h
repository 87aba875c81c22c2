#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "base/result.h"
#include "guard/key.h"

namespace weir {

// Encrypts blocks of 16 bytes in place, each on its own: equal blocks stay equal, and without the
// key nothing else shows. For one thread at a time.
using Scrambler = std::move_only_function<Status(std::span<std::byte> blocks)>;

Result<Scrambler> MakeScrambler(const Key& key);

}  // namespace weir
