#include "guard/ff1.h"

#include <gmock/gmock.h>

#include <random>
#include <sstream>

#include "base/text.h"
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

}  // namespace
}  // namespace weir
