// Weir's side of compare.py. The arguments are schema files, an old and a new one for each pair.
// It prints the verdicts, and then answers each line of input, which is a number of seconds to run
// for, with the pairs per CPU second.
#include <ctime>
#include <fstream>
#include <iostream>
#include <sstream>

#include "compare/documents.h"
#include "formats/formats.h"

namespace weir {
namespace {

Result<Verdict> ParseAndCompare(const std::string& old_text, const std::string& new_text) {
  WEIR_ASSIGN_OR_RETURN(const Document before, ReadSchema(old_text, {SchemaFormat::kAvro}));
  WEIR_ASSIGN_OR_RETURN(const Document after, ReadSchema(new_text, {SchemaFormat::kAvro}));
  WEIR_ASSIGN_OR_RETURN(const Comparison comparison, CompareDocuments(before, after));
  return comparison.wire_verdict.value_or(Verdict{});
}

double CpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

Status Run(const std::vector<std::string>& texts) {
  for (size_t i = 0; i + 1 < texts.size(); i += 2) {
    WEIR_ASSIGN_OR_RETURN(const Verdict verdict, ParseAndCompare(texts[i], texts[i + 1]));
    std::cout << verdict.Name() << ' ';
  }
  std::cout << '\n' << std::flush;
  for (double seconds = 0; std::cin >> seconds;) {
    const double start = CpuSeconds();
    double pairs = 0;
    while (CpuSeconds() - start < seconds) {
      for (size_t i = 0; i + 1 < texts.size(); i += 2, ++pairs) {
        WEIR_RETURN_IF_ERROR(ParseAndCompare(texts[i], texts[i + 1]));
      }
    }
    std::cout << pairs / (CpuSeconds() - start) << '\n' << std::flush;
  }
  return {};
}

}  // namespace
}  // namespace weir

int main(int argc, char** argv) {
  std::vector<std::string> texts;
  for (const char* file : std::span(argv, argc).subspan(1)) {
    std::ostringstream text;
    text << std::ifstream(file).rdbuf();
    texts.push_back(text.str());
  }
  const weir::Status status = weir::Run(texts);
  if (!status) std::cerr << status.error().message << '\n';
  return status ? 0 : 2;
}
