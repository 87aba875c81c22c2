#include "guard/ff1.h"

#include <gmock/gmock.h>

#include <random>
#include <sstream>

#include "base/text.h"
#include "guard/ff1_digits.h"
#include "guard/tokenizer.h"
#include "support/corpus.h"
#include "support/results.h"

namespace weir {
namespace {

using testing::Must;
using Numerals = std::vector<uint16_t>;

Numerals ToNumerals(std::string_view text, std::string_view alphabet) {
  Numerals numerals;
  for (const char c : text) numerals.push_back(alphabet.find(c));
  return numerals;
}

Numerals RunAlone(Ff1& ff1, CipherDirection direction, Numerals numerals, std::string_view tweak) {
  const Ff1Row row{numerals, tweak};
  Must(ff1.Run(direction, {&row, 1}));
  return numerals;
}

TEST(Ff1, PassesNistsVectorsBothWays) {
  WEIR_REQUIRE_CORPUS();
  std::istringstream lines(testing::Slurp(testing::Corpus() / "ff1/nist/ff1-vectors.tsv"));
  std::string line;
  std::getline(lines, line);
  int count = 0;
  for (; std::getline(lines, line); ++count) {
    std::istringstream cells(line);
    std::array<std::string, 8> row;
    for (std::string& cell : row) std::getline(cells, cell, '\t');
    const auto& [id, direction, key, tweak_hex, radix, alphabet, clear, token] = row;
    Ff1 ff1 = Must(Ff1::Make(Must(Key::FromHex(key)), std::stoi(radix)));
    const std::string tweak = *FromHex(tweak_hex);
    const Numerals plaintext = ToNumerals(clear, alphabet);
    const Numerals ciphertext = ToNumerals(token, alphabet);
    EXPECT_EQ(RunAlone(ff1, CipherDirection::kEncrypt, plaintext, tweak), ciphertext) << id;
    EXPECT_EQ(RunAlone(ff1, CipherDirection::kDecrypt, ciphertext, tweak), plaintext) << id;
  }
  EXPECT_GE(count, 61);
}

TEST(Ff1, ARowsTokenDoesNotDependOnItsBatch) {
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed)
  for (const uint32_t radix : {2, 10, 62, 65'536}) {
    Ff1 ff1 = Must(Ff1::Make(Must(Key::FromHex(std::string(32, 'a'))), radix));
    std::vector<Numerals> values(1300);
    std::vector<std::string> tweaks;
    for (Numerals& value : values) {
      value.resize(2 + random() % 44);
      for (uint16_t& numeral : value) numeral = random() % radix;
      tweaks.emplace_back(random() % 40, static_cast<char>(random()));
    }
    std::vector<Numerals> batch = values;
    std::vector<Ff1Row> rows;
    rows.reserve(batch.size());
    for (size_t i = 0; i < batch.size(); ++i) rows.push_back({batch[i], tweaks[i]});
    Must(ff1.Run(CipherDirection::kEncrypt, rows));
    for (size_t i = 0; i < batch.size(); ++i) {
      ASSERT_EQ(batch[i], RunAlone(ff1, CipherDirection::kEncrypt, values[i], tweaks[i]));
    }
    Must(ff1.Run(CipherDirection::kDecrypt, rows));
    EXPECT_EQ(batch, values);
  }
}

TEST(Ff1Digits, EveryVectorPathGivesTheGeneralEnginesTokens) {
  constexpr std::string_view kDigits = "0123456789";
  std::mt19937 random(5);  // NOLINT(bugprone-random-generator-seed)
  const Key key = Must(Key::FromHex(std::string(64, 'b')));
  Ff1 general = Must(Ff1::Make(key, 10));
  for (const size_t tweak_size : {0, 7, 11, 12, 13, 14, 15, 16, 29, 40}) {
    const std::string tweak(tweak_size, static_cast<char>(random()));
    for (size_t length = Ff1Digits::kShortest; length <= Ff1Digits::kLongest; ++length) {
      std::string clear = std::string(length, '0') + std::string(length, '9');
      for (size_t i = length * (random() % 600); i > 0; --i) clear += kDigits[random() % 10];
      Numerals expected = ToNumerals(clear, kDigits);
      std::vector<Ff1Row> rows;
      for (size_t at = 0; at < clear.size(); at += length) {
        rows.push_back({std::span(expected).subspan(at, length), tweak});
      }
      Must(general.Run(CipherDirection::kEncrypt, rows));
      for (const VectorPath path : AvailableVectorPaths()) {
        Ff1Digits digits = Must(Ff1Digits::Make(key, tweak, path));
        std::string text = clear;
        Must(digits.Run(CipherDirection::kEncrypt, length, text));
        ASSERT_EQ(ToNumerals(text, kDigits), expected) << length << " digits, tweak " << tweak_size;
        Must(digits.Run(CipherDirection::kDecrypt, length, text));
        ASSERT_EQ(text, clear);
      }
    }
  }
}

TEST(Ff1Digits, ABatchWithAnyOtherValueGetsTheSameTokens) {
  const Key key = Must(Key::FromHex(std::string(32, 'c')));
  const auto tokenizer = Must(MakeTokenizer({.alphabet = "0123456789", .tweak = "t"}, &key));
  const auto run = [&](std::string_view third, bool is_null) {
    TextColumn column;
    for (const std::string_view value :
         {std::string_view("skipped"), {"4111111111"}, third, {"0000000007"}}) {
      Must(column.Append(value));
    }
    const std::array<uint8_t, 3> nulls = {0, is_null, 0};
    const ColumnView view{.size = 3,
                          .nulls = nulls,
                          .offsets = std::span(column.offsets).subspan(1),
                          .bytes = column.bytes};
    Tokens tokens;
    Must(tokenizer->Run(CipherDirection::kEncrypt, view, tokens));
    const ColumnView out = tokens.text.view();
    return Format("{} {} {} {}", out.text(0), out.text(2), out.text(1).size(),
                  tokens.failed.size());
  };
  const std::string others = run("1-234567890", false).substr(0, 21);
  EXPECT_EQ(run("1234567890", false), others + " 10 0");
  EXPECT_EQ(run("123456789", false), others + " 9 0");
  EXPECT_EQ(run("12345:7890", false), others + " 10 0");
  EXPECT_EQ(run("12345a7890", false), others + " 0 1");
  EXPECT_EQ(run("", false), others + " 0 1");
  EXPECT_EQ(run("", true), others + " 0 0");
  EXPECT_EQ(run("1234567890", true), others + " 0 0");
}

}  // namespace
}  // namespace weir
