// Signatures of `ssh-keygen -Y sign`, in the format of OpenSSH's PROTOCOL.sshsig.
#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace weir::policy {

// Ed25519, ECDSA, RSA of 2,048 bits or more, or one of the `sk-` kinds of a security key.
struct SshKey {
  std::string type;         // "ssh-ed25519"
  std::string blob;         // the public key, in its one wire form
  std::string fingerprint;  // "SHA256:...", as `ssh-keygen -l` prints it
  std::string comment;      // empty for a signature's key

  bool operator==(const SshKey& other) const { return blob == other.blob; }
};

// "ssh-ed25519 AAAA... comment", as in a .pub file. Options before the key are refused, as are
// certificates: both carry restrictions that Weir would not enforce.
Result<SshKey> ParseSshKey(std::string_view authorized_keys_line);

// The key that signed `message` for `name_space`. Anyone can make a key: whether this one is
// trusted is the caller's question.
Result<SshKey> VerifySshSignature(std::string_view armored, std::string_view name_space,
                                  std::string_view message);

}  // namespace weir::policy
