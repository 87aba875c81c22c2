#pragma once

#include "base/result.h"
#include "guard/column.h"
#include "guard/key.h"

namespace weir {

// Encrypts quarantined rows with AES-GCM and no associated data. Each becomes a random nonce (12
// bytes), the ciphertext and the tag (16), which is what Spark's aes_decrypt reads.
Status Seal(const Key& key, const ColumnView& rows, TextColumn& sealed);

// The reverse. It fails on a row that was changed, or sealed under another key.
Status Unseal(const Key& key, const ColumnView& sealed, TextColumn& rows);

}  // namespace weir
