#include "policy/signing/public_key.h"

#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/encodings.h"
#include "policy/signing/wire.h"

namespace weir::policy {
namespace {

constexpr int kFewestRsaBits = 2'048;
constexpr int kMostRsaBits = 16'384;

enum class Family { kEd25519, kEcdsa, kRsa };

struct KeyType {
  std::string_view name;
  Family family;
  std::string_view curve;  // SSH's name
  const char* group;       // OpenSSL's
  const char* digest;      // RSA's is chosen by the signature

  bool on_security_key() const { return name.starts_with("sk-"); }
};

constexpr auto kKeyTypes = std::to_array<KeyType>({
    {"ssh-ed25519", Family::kEd25519},
    {"sk-ssh-ed25519@openssh.com", Family::kEd25519},
    {"ecdsa-sha2-nistp256", Family::kEcdsa, "nistp256", "P-256", "sha256"},
    {"ecdsa-sha2-nistp384", Family::kEcdsa, "nistp384", "P-384", "sha384"},
    {"ecdsa-sha2-nistp521", Family::kEcdsa, "nistp521", "P-521", "sha512"},
    {"sk-ecdsa-sha2-nistp256@openssh.com", Family::kEcdsa, "nistp256", "P-256", "sha256"},
    {"ssh-rsa", Family::kRsa},
});

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

const unsigned char* Bytes(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

Owned<BIGNUM> ToBig(std::string_view bytes) {
  return {BN_bin2bn(Bytes(bytes), static_cast<int>(bytes.size()), nullptr), BN_free};
}

struct PublicKey {
  const KeyType* type = nullptr;
  Owned<EVP_PKEY> key{nullptr, EVP_PKEY_free};
  std::string_view application;  // of a security key
};

// Null if the numbers make no key.
EVP_PKEY* Import(const KeyType& type, WireReader& reader) {
  const Owned<OSSL_PARAM_BLD> builder(OSSL_PARAM_BLD_new(), OSSL_PARAM_BLD_free);
  if (!builder) return nullptr;
  const bool is_rsa = type.family == Family::kRsa;
  const Owned<BIGNUM> exponent = ToBig(is_rsa ? reader.Integer() : "");
  const Owned<BIGNUM> modulus = ToBig(is_rsa ? reader.Integer() : "");
  if (is_rsa) {
    // With the exponent 1, anyone can sign.
    if (!exponent || !modulus || BN_is_one(exponent.get()) != 0) return nullptr;
    OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_E, exponent.get());
    OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_N, modulus.get());
  } else {
    if (type.family == Family::kEcdsa && reader.String() != type.curve) return nullptr;
    const std::string_view point = reader.String();
    if (point.empty()) return nullptr;
    if (type.family == Family::kEcdsa) {
      if (point[0] != POINT_CONVERSION_UNCOMPRESSED) return nullptr;
      OSSL_PARAM_BLD_push_utf8_string(builder.get(), OSSL_PKEY_PARAM_GROUP_NAME, type.group, 0);
    }
    OSSL_PARAM_BLD_push_octet_string(builder.get(), OSSL_PKEY_PARAM_PUB_KEY, point.data(),
                                     point.size());
  }
  const char* algorithm = is_rsa ? "RSA" : (type.family == Family::kEcdsa ? "EC" : "ED25519");
  const Owned<OSSL_PARAM> numbers(OSSL_PARAM_BLD_to_param(builder.get()), OSSL_PARAM_free);
  const Owned<EVP_PKEY_CTX> context(EVP_PKEY_CTX_new_from_name(nullptr, algorithm, nullptr),
                                    EVP_PKEY_CTX_free);
  EVP_PKEY* key = nullptr;
  if (numbers && context && EVP_PKEY_fromdata_init(context.get()) == 1) {
    EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_PUBLIC_KEY, numbers.get());
  }
  ERR_clear_error();
  return key;
}

Result<PublicKey> Open(std::string_view blob) {
  WireReader reader(blob);
  const std::string_view name = reader.String();
  const auto type = std::ranges::find(kKeyTypes, name, &KeyType::name);
  if (type == kKeyTypes.end()) {
    return Fail(ErrorKind::kUnsupported, "{}; use an Ed25519, ECDSA or RSA key",
                name.contains("-cert-") ? "it is a certificate" : "the key is of an unknown kind");
  }
  PublicKey opened{.type = &*type};
  opened.key.reset(Import(*type, reader));
  if (type->on_security_key()) opened.application = reader.String();
  if (!opened.key || !reader.finished()) return Invalid("the key is damaged");
  const int bits = EVP_PKEY_get_bits(opened.key.get());
  if (type->family == Family::kRsa && (bits < kFewestRsaBits || bits > kMostRsaBits)) {
    return Invalid("an RSA key needs from {} to {} bits, not {}", kFewestRsaBits, kMostRsaBits,
                   bits);
  }
  return opened;
}

// SSH has ECDSA's two numbers in its own encoding, and OpenSSL wants DER. Empty if they are
// damaged.
std::string EcdsaAsDer(std::string_view bytes) {
  WireReader reader(bytes);
  Owned<BIGNUM> r = ToBig(reader.Integer());
  Owned<BIGNUM> s = ToBig(reader.Integer());
  const Owned<ECDSA_SIG> pair(ECDSA_SIG_new(), ECDSA_SIG_free);
  if (!reader.finished() || !r || !s || !pair) return "";
  ECDSA_SIG_set0(pair.get(), r.release(), s.release());
  std::string der(std::max(0, i2d_ECDSA_SIG(pair.get(), nullptr)), '\0');
  auto* end = reinterpret_cast<unsigned char*>(der.data());
  if (!der.empty()) i2d_ECDSA_SIG(pair.get(), &end);
  return der;
}

}  // namespace

Result<std::string> Digest(const std::string& algorithm, std::string_view data) {
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  size_t size = 0;
  if (EVP_Q_digest(nullptr, algorithm.c_str(), nullptr, data.data(), data.size(), digest.data(),
                   &size) != 1) {
    return Fail(ErrorKind::kIo, "OpenSSL cannot compute {}", algorithm);
  }
  return std::string(digest.begin(), digest.begin() + size);
}

Result<SshKey> ReadKeyBlob(std::string_view blob) {
  WEIR_ASSIGN_OR_RETURN(const PublicKey opened, Open(blob));
  WEIR_ASSIGN_OR_RETURN(const std::string hash, Digest("sha256", blob).transform(EncodeBase64));
  return SshKey{.type = std::string(opened.type->name),
                .blob = std::string(blob),
                .fingerprint = "SHA256:" + hash.substr(0, hash.find('='))};
}

Status VerifyWithKey(const SshKey& key, std::string_view signature, std::string_view data) {
  WEIR_ASSIGN_OR_RETURN(const PublicKey opened, Open(key.blob));
  const KeyType& type = *opened.type;
  WireReader reader(signature);
  const std::string_view algorithm = reader.String();
  std::string proof(reader.String());
  std::string covered(data);
  if (type.on_security_key()) {
    // The device signs hashes, around a byte of flags and its counter: see PROTOCOL.u2f.
    WEIR_ASSIGN_OR_RETURN(covered, Digest("sha256", opened.application));
    WEIR_ASSIGN_OR_RETURN(const std::string hash, Digest("sha256", data));
    covered.append(reader.Bytes(5)).append(hash);
  }
  const char* digest = type.digest;
  if (type.family == Family::kRsa) {
    if (algorithm != "rsa-sha2-256" && algorithm != "rsa-sha2-512") {
      return Invalid("an RSA signature must use SHA-256 or SHA-512");
    }
    digest = algorithm.ends_with("256") ? "sha256" : "sha512";
    const size_t size = EVP_PKEY_get_size(opened.key.get());
    proof.insert(0, size - std::min(size, proof.size()), '\0');  // some agents drop leading zeros
  } else if (algorithm != type.name) {
    return Invalid("the signature is not of its key's kind");
  }
  if (!reader.finished()) return Invalid("the signature is damaged");
  if (type.family == Family::kEcdsa) proof = EcdsaAsDer(proof);

  const Owned<EVP_MD_CTX> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  const bool verified = context &&
                        EVP_DigestVerifyInit_ex(context.get(), nullptr, digest, nullptr, nullptr,
                                                opened.key.get(), nullptr) == 1 &&
                        EVP_DigestVerify(context.get(), Bytes(proof), proof.size(), Bytes(covered),
                                         covered.size()) == 1;
  ERR_clear_error();
  if (!verified) return Invalid("the signature does not match what it should sign");
  return {};
}

}  // namespace weir::policy
