// A signature is base64 between two lines of armour:
//
//   "SSHSIG", version 1, then the strings: key, namespace, reserved, hash's name, signature
//
// and what the key signed is:
//
//   "SSHSIG", then the strings: namespace, reserved, hash's name, hash of the message
#include "policy/signing/ssh_signature.h"

#include <algorithm>

#include "base/encodings.h"
#include "base/text.h"
#include "policy/signing/public_key.h"
#include "policy/signing/wire.h"

namespace weir::policy {
namespace {

constexpr std::string_view kMagic = "SSHSIG";
constexpr std::string_view kBegin = "-----BEGIN SSH SIGNATURE-----";
constexpr std::string_view kEnd = "-----END SSH SIGNATURE-----";
constexpr std::string_view kSpaces = " \t\r\n";
constexpr size_t kLongestSignature = 16'384;

std::string_view TakeWord(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(kSpaces));
  text = Trim(text.substr(word.size()));
  return word;
}

Result<std::string> Dearmor(std::string_view text) {
  if (text.size() > kLongestSignature) {
    return Fail(ErrorKind::kLimit, "a signature is at most {} bytes", kLongestSignature);
  }
  if (!text.starts_with(kBegin) || !text.substr(kBegin.size()).ends_with(kEnd)) {
    return Invalid("not an SSH signature: it must stand between '{}' and '{}'", kBegin, kEnd);
  }
  std::string base64(text.substr(kBegin.size(), text.size() - kBegin.size() - kEnd.size()));
  std::erase_if(base64, [](char c) { return kSpaces.contains(c); });
  std::optional<std::string> bytes = DecodeBase64(base64);
  if (!bytes) return Invalid("the signature is damaged");
  return *std::move(bytes);
}

}  // namespace

Result<SshKey> ParseSshKey(std::string_view authorized_keys_line) {
  std::string_view rest = Trim(authorized_keys_line);
  if (rest.contains("PRIVATE KEY")) return Invalid("this is a private key; give its .pub file");
  if (rest.contains('\n')) return Invalid("a public key is one line");
  const std::string_view type = TakeWord(rest);
  const std::optional<std::string> blob = DecodeBase64(TakeWord(rest));
  if (!blob || blob->empty() || WireReader(*blob).String() != type) {
    return Invalid(
        "expected a public key as in a .pub file, 'ssh-ed25519 AAAA...', without options");
  }
  WEIR_ASSIGN_OR_RETURN(SshKey key, ReadKeyBlob(*blob));
  key.comment = rest;
  return key;
}

Result<SshKey> VerifySshSignature(std::string_view armored, std::string_view name_space,
                                  std::string_view message) {
  WEIR_ASSIGN_OR_RETURN(const std::string bytes, Dearmor(Trim(armored)));
  WireReader reader(bytes);
  const bool is_known = reader.Bytes(kMagic.size()) == kMagic && reader.Number() == 1;
  const std::string_view blob = reader.String();
  const std::string_view signed_for = reader.String();
  const std::string_view reserved = reader.String();
  const std::string hash_name(reader.String());
  const std::string_view signature = reader.String();
  if (!is_known || !reader.finished()) return Invalid("the signature is damaged");
  if (name_space.empty() || signed_for != name_space) {
    return Invalid("the signature was made for another purpose than '{}'", name_space);
  }
  if (hash_name != "sha256" && hash_name != "sha512") {
    return Invalid("the signature's hash is neither sha256 nor sha512");
  }
  WEIR_ASSIGN_OR_RETURN(SshKey key, ReadKeyBlob(blob));
  WEIR_ASSIGN_OR_RETURN(const std::string hash, Digest(hash_name, message));
  const std::string covered = std::string(kMagic) + WireString(name_space) + WireString(reserved) +
                              WireString(hash_name) + WireString(hash);
  WEIR_RETURN_IF_ERROR(VerifyWithKey(key, signature, covered));
  return key;
}

}  // namespace weir::policy
