#pragma once

#include <filesystem>
#include <string>

namespace weir::testing {

// The public test files: $WEIR_CORPUS, or else ../shared/corpus beside the checkout.
std::filesystem::path Corpus();

std::string Slurp(const std::filesystem::path& file);

}  // namespace weir::testing

#define WEIR_REQUIRE_CORPUS()                              \
  if (!std::filesystem::exists(::weir::testing::Corpus())) \
  GTEST_SKIP() << "no corpus at " << ::weir::testing::Corpus()
