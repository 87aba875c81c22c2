// Prints, as JSON, how many values of 16 digits one core tokenizes in a second, text to text, and
// how many it could if a token cost only its ten blocks of OpenSSL's AES.
#include <openssl/evp.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <iostream>
#include <random>

#include "base/json.h"
#include "guard/tokenizer.h"

namespace weir {
namespace {

constexpr size_t kBatch = 2048;  // as Spark calls the kernel
constexpr size_t kBlocksPerToken = 10;
constexpr int kBatches = 2000;
constexpr int kTurns = 9;

template <typename Work>
Result<double> PerSecond(const Work& batch) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < kBatches; ++i) WEIR_RETURN_IF_ERROR(batch());
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  return kBatches * kBatch / took.count();
}

Result<TextColumn> Values(std::string_view shape) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  TextColumn values;
  for (size_t row = 0; row < kBatch; ++row) {
    for (const char c : shape)
      values.bytes += c == '9' ? static_cast<char>('0' + (random() % 10)) : c;
    WEIR_RETURN_IF_ERROR(values.EndValue());
  }
  return values;
}

Result<Json> Measure(std::string_view key_hex) {
  WEIR_ASSIGN_OR_RETURN(const Key key, Key::FromHex(key_hex));
  WEIR_ASSIGN_OR_RETURN(const auto tokenizer, MakeTokenizer({.alphabet = "0123456789"}, &key));
  WEIR_ASSIGN_OR_RETURN(const TextColumn plain, Values("9999999999999999"));
  WEIR_ASSIGN_OR_RETURN(const TextColumn grouped, Values("9999-9999-9999-9999"));
  const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> ecb(EVP_CIPHER_CTX_new(),
                                                                            EVP_CIPHER_CTX_free);
  EVP_EncryptInit_ex2(ecb.get(), EVP_aes_256_ecb(), key.data(), nullptr, nullptr);
  std::vector<unsigned char> blocks(kBatch * 16 / 4);  // small enough for the first-level cache
  Tokens tokens;
  const std::array<std::pair<const char*, std::function<Status()>>, 3> works = {{
      {"ceiling",
       [&]() -> Status {
         int size = static_cast<int>(blocks.size());
         for (size_t i = 0; i < kBlocksPerToken * 4; ++i) {
           if (EVP_EncryptUpdate(ecb.get(), blocks.data(), &size, blocks.data(), size) != 1) {
             return Invalid("OpenSSL failed");
           }
         }
         return {};
       }},
      {"grouped",
       [&] { return tokenizer->Run(CipherDirection::kEncrypt, grouped.view(), tokens); }},
      {"plain", [&] { return tokenizer->Run(CipherDirection::kEncrypt, plain.view(), tokens); }},
  }};

  std::array<std::vector<double>, works.size()> rates;
  for (int turn = 0; turn < kTurns; ++turn) {
    for (size_t i = 0; i < works.size(); ++i) {
      WEIR_ASSIGN_OR_RETURN(rates[i].emplace_back(), PerSecond(works[i].second));
    }
  }
  Json report =
      Json::Object({{"value", plain.view().text(0)}, {"token", tokens.text.view().text(0)}});
  for (size_t i = 0; i < works.size(); ++i) {
    std::ranges::sort(rates[i]);
    report.Add(works[i].first, static_cast<int64_t>(rates[i][kTurns / 2]));
  }
  return report;
}

}  // namespace
}  // namespace weir

// NOLINTNEXTLINE(bugprone-exception-escape)
int main() {
  const char* key = std::getenv("WEIR_SECRET_KEY_PII");
  const weir::Result<weir::Json> report = weir::Measure(key == nullptr ? "" : key);
  (report ? std::cout : std::cerr) << (report ? ToJson(*report) : report.error().message) << '\n';
  return report ? 0 : 2;
}
