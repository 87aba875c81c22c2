// SSH's keys and bare signatures, on OpenSSL.
#pragma once

#include <string>
#include <string_view>

#include "base/result.h"
#include "policy/signing/ssh_signature.h"

namespace weir::policy {

Result<SshKey> ReadKeyBlob(std::string_view blob);

// `signature` is in wire form, with the name of its algorithm.
Status VerifyWithKey(const SshKey& key, std::string_view signature, std::string_view data);

// `algorithm` is "sha256" or "sha512".
Result<std::string> Digest(const std::string& algorithm, std::string_view data);

}  // namespace weir::policy
