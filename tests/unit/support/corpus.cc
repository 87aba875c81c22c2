#include "support/corpus.h"

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace weir::testing {

std::filesystem::path Corpus() {
  const char* chosen = std::getenv("WEIR_CORPUS");
  return chosen != nullptr ? chosen : WEIR_SOURCE_DIR "/../shared/corpus";
}

std::string Slurp(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

}  // namespace weir::testing
