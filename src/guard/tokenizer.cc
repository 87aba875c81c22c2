#include "guard/tokenizer.h"

#include <openssl/core_names.h>

#include <algorithm>

#include "base/code_points.h"
#include "base/text.h"
#include "guard/ff1_text.h"
#include "guard/openssl.h"

namespace weir {
namespace {

using openssl::Bytes;
using openssl::Check;
using openssl::Extend;

// A method that gains nothing from batches.
class ValueTokenizer : public Tokenizer {
 public:
  Status Run(CipherDirection direction, const ColumnView& values, Tokens& out) final {
    out.Clear();
    for (size_t i = 0; i < values.size; ++i) {
      if (!values.is_null(i)) {
        WEIR_ASSIGN_OR_RETURN(const bool done, direction == CipherDirection::kEncrypt
                                                   ? Protect(values.text(i), out.text.bytes)
                                                   : Reveal(values.text(i), out.text.bytes));
        if (!done) out.failed.push_back(i);
      }
      WEIR_RETURN_IF_ERROR(out.text.EndValue());
    }
    return {};
  }

 private:
  // These append to `out`, or else return false.
  virtual Result<bool> Protect(std::string_view value, std::string& out) = 0;
  virtual Result<bool> Reveal(std::string_view /*token*/, std::string& /*out*/) {
    return Fail(ErrorKind::kUnsupported, "the method is one-way");
  }
};

class MaskTokenizer final : public ValueTokenizer {
 public:
  explicit MaskTokenizer(const Protection& protection)
      : keep_first_(protection.keep_first), keep_last_(protection.keep_last) {}

 private:
  Result<bool> Protect(std::string_view value, std::string& out) override {
    const std::optional<size_t> length = CountCodePoints(value);
    if (!length) return false;
    const bool hides_some = *length > keep_first_ + keep_last_;
    for (size_t i = 0; i < *length; ++i) {
      const std::string_view character = FirstCodePoint(value);
      value.remove_prefix(character.size());
      out += hides_some && (i < keep_first_ || i >= *length - keep_last_) ? character : "*";
    }
    return true;
  }

  size_t keep_first_;
  size_t keep_last_;
};

class HmacTokenizer final : public ValueTokenizer {
 public:
  static Result<std::unique_ptr<Tokenizer>> Make(const Key& key) {
    if (key.size() < 16) return Invalid("hmac needs a key of 16 bytes or more, not {}", key.size());
    const openssl::Owned<EVP_MAC, EVP_MAC_free> hmac(EVP_MAC_fetch(nullptr, "HMAC", nullptr));
    WEIR_RETURN_IF_ERROR(Check(hmac != nullptr));
    auto made = std::make_unique<HmacTokenizer>();
    made->mac_.reset(EVP_MAC_CTX_new(hmac.get()));
    std::string digest = "SHA256";
    const OSSL_PARAM parameters[] = {
        OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, digest.data(), 0),
        OSSL_PARAM_construct_end()};
    WEIR_RETURN_IF_ERROR(Check(
        made->mac_ && EVP_MAC_init(made->mac_.get(), key.data(), key.size(), parameters) == 1));
    return made;
  }

 private:
  Result<bool> Protect(std::string_view value, std::string& out) override {
    std::array<unsigned char, 32> digest{};
    size_t size = 0;
    WEIR_RETURN_IF_ERROR(
        Check(EVP_MAC_init(mac_.get(), nullptr, 0, nullptr) == 1 &&
              EVP_MAC_update(mac_.get(), Bytes(value), value.size()) == 1 &&
              EVP_MAC_final(mac_.get(), digest.data(), &size, digest.size()) == 1));
    out += ToHex({reinterpret_cast<const char*>(digest.data()), size});
    return true;
  }

  openssl::Owned<EVP_MAC_CTX, EVP_MAC_CTX_free> mac_;
};

std::string ToBase64Url(std::string_view bytes) {
  std::string text;
  text.resize(EVP_EncodeBlock(Extend(text, (bytes.size() + 2) / 3 * 4 + 1), Bytes(bytes),
                              static_cast<int>(bytes.size())));
  while (text.ends_with('=')) text.pop_back();
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return text;
}

// Accepts only what ToBase64Url writes, so that a value has one token.
std::optional<std::string> FromBase64Url(std::string_view text) {
  std::string padded(text);
  std::ranges::replace(padded, '-', '+');
  std::ranges::replace(padded, '_', '/');
  padded.resize((text.size() + 3) / 4 * 4, 'A');
  std::string bytes;
  const int size =
      EVP_DecodeBlock(Extend(bytes, padded.size()), Bytes(padded), static_cast<int>(padded.size()));
  bytes.resize(text.size() * 3 / 4);
  if (size < 0 || ToBase64Url(bytes) != text) return std::nullopt;
  return bytes;
}

class SivTokenizer final : public ValueTokenizer {
 public:
  static Result<std::unique_ptr<Tokenizer>> Make(const Key& key) {
    if (key.size() != 64) return Invalid("siv needs a key of 64 bytes, not {}", key.size());
    auto made = std::make_unique<SivTokenizer>();
    WEIR_ASSIGN_OR_RETURN(made->encryptor_, openssl::OpenCipher("AES-256-SIV", key, true));
    WEIR_ASSIGN_OR_RETURN(made->decryptor_, openssl::OpenCipher("AES-256-SIV", key, false));
    return made;
  }

 private:
  static constexpr int kTagSize = 16;

  // A context serves one message, and copying a fresh one is quicker than setting its key again.
  Status Start(const openssl::Cipher& fresh) {
    return Check(working_ && EVP_CIPHER_CTX_copy(working_.get(), fresh.get()) == 1);
  }

  bool Transform(std::string_view in, unsigned char* out) {
    int written = 0;
    // OpenSSL takes a null pointer, which an empty view may hold, for the end of the message.
    return EVP_CipherUpdate(working_.get(), out, &written, Bytes(in.empty() ? "" : in),
                            static_cast<int>(in.size())) == 1 &&
           EVP_CipherFinal_ex(working_.get(), out, &written) == 1;
  }

  Result<bool> Protect(std::string_view value, std::string& out) override {
    WEIR_RETURN_IF_ERROR(Start(encryptor_));
    std::string sealed;
    unsigned char* tag = Extend(sealed, kTagSize + value.size());
    WEIR_RETURN_IF_ERROR(
        Check(Transform(value, tag + kTagSize) &&
              EVP_CIPHER_CTX_ctrl(working_.get(), EVP_CTRL_AEAD_GET_TAG, kTagSize, tag) == 1));
    out += ToBase64Url(sealed);
    return true;
  }

  Result<bool> Reveal(std::string_view token, std::string& out) override {
    std::optional<std::string> sealed = FromBase64Url(token);
    if (!sealed || sealed->size() < kTagSize) return false;
    WEIR_RETURN_IF_ERROR(Start(decryptor_));
    WEIR_RETURN_IF_ERROR(Check(
        EVP_CIPHER_CTX_ctrl(working_.get(), EVP_CTRL_AEAD_SET_TAG, kTagSize, sealed->data()) == 1));
    const std::string_view body = std::string_view(*sealed).substr(kTagSize);
    if (Transform(body, Extend(out, body.size()))) return true;
    ERR_clear_error();
    out.resize(out.size() - body.size());
    return false;
  }

  openssl::Cipher encryptor_;
  openssl::Cipher decryptor_;
  openssl::Cipher working_{EVP_CIPHER_CTX_new()};
};

}  // namespace

Result<std::unique_ptr<Tokenizer>> MakeTokenizer(const Protection& protection, const Key* key) {
  const std::string place = Format("key '{}'", protection.key);
  switch (protection.method) {
    case Method::kFf1:
      return In(place, MakeFf1Tokenizer(protection, *key));
    case Method::kHmac:
      return In(place, HmacTokenizer::Make(*key));
    case Method::kSiv:
      return In(place, SivTokenizer::Make(*key));
    case Method::kMask:
      return std::make_unique<MaskTokenizer>(protection);
  }
  std::unreachable();
}

std::string ExplainFailure(const Protection& protection, std::string_view value) {
  if (protection.method == Method::kSiv) return "it is not a siv token of this key";
  if (!IsValidText(value)) return "it is not UTF-8";
  const Ff1Layout layout(protection);
  if (layout.Judge(value) == Ff1Layout::Fit::kForeignCharacter) {
    return "it holds a character that is not in the alphabet, ASCII punctuation or a space";
  }
  return Format("ff1 needs at least {} characters of the alphabet with these options",
                layout.shortest());
}

Result<std::string> Stamp(const Protection& protection, const Key* key) {
  Json stamp = TokenOptions(protection);
  if (key != nullptr) {
    WEIR_ASSIGN_OR_RETURN(std::string fingerprint, key->Fingerprint());
    stamp.Add("fingerprint", std::move(fingerprint));
  }
  return ToJson(stamp);
}

}  // namespace weir
