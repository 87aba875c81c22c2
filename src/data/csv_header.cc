#include "data/csv_header.h"

#include <arrow/csv/parser.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "base/limits.h"
#include "base/text.h"
#include "data/column_types.h"
#include "data/or_throw.h"
#include "data/text_blocks.h"

namespace weir::data {
namespace {

constexpr int64_t kLinesSearched = 100;

// "Full Name" stands for full_name or fullName.
std::string Letters(std::string_view name) {
  std::string letters = ToLower(name);
  std::erase_if(letters, [](char c) { return c == ' ' || c == '_' || c == '-'; });
  return letters;
}

// Respells the names that can mean only one property, which no other column has taken.
void MatchWords(const Property& object, std::vector<std::string>& names) {
  std::multimap<std::string, const Property*> by_letters;
  for (const Property& member : object.properties) {
    by_letters.emplace(Letters(member.physical_name), &member);
  }
  std::set<std::string> taken;
  for (const std::string& name : names) taken.insert(ToLower(name));
  for (std::string& name : names) {
    if (by_letters.count(Letters(name)) != 1) continue;
    const std::string& own = by_letters.find(Letters(name))->second->physical_name;
    if (taken.insert(ToLower(own)).second) name = own;
  }
}

CsvHeader ReadAsHeader(std::string_view line, char delimiter) {
  CsvHeader header{delimiter};
  arrow::csv::BlockParser parser({.delimiter = delimiter});
  uint32_t parsed = 0;
  if (!parser.ParseFinal(line, &parsed).ok() || parser.num_rows() != 1) return header;
  size_t padded = 0;
  OrThrow(parser.VisitLastRow([&](const uint8_t* bytes, uint32_t size, bool) {
    const std::string_view cell(reinterpret_cast<const char*>(bytes), size);
    header.names.emplace_back(Trim(cell));
    padded += header.names.back().size() < size ? 1 : 0;
    return arrow::Status::OK();
  }));
  header.is_padded = 2 * padded >= header.names.size() && padded > 0;
  return header;
}

// How many of the contract's names it has. With too few it scores 0: it is then likely data, whose
// values must not be reported as the names of columns.
size_t Score(const CsvHeader& header, const Property& object) {
  const size_t named = header.names.size() - std::ranges::count(header.names, "");
  if (object.properties.empty()) return named;
  const Members members(&object);
  const size_t known = std::ranges::count_if(
      header.names, [&](const std::string& name) { return members.Find(name) != nullptr; });
  return 2 * known >= std::min(named, object.properties.size()) ? known : 0;
}

Status CheckNames(const CsvHeader& header) {
  if (header.names.size() > kMaxFields) {
    return Fail(ErrorKind::kLimit, "line {}: more columns than the limit of {}", header.line,
                kMaxFields);
  }
  std::map<std::string, size_t> seen;
  for (size_t i = 0; i < header.names.size(); ++i) {
    const auto [earlier, is_new] = seen.emplace(ToLower(header.names[i]), i);
    if (is_new || header.names[i].empty()) continue;
    return Invalid("line {}: columns {} and {} have the same name", header.line,
                   earlier->second + 1, i + 1);
  }
  return {};
}

std::unexpected<Error> NoHeader(const Property& object) {
  std::vector<std::string> names;
  for (const Property& member : object.properties | std::views::take(5)) {
    names.push_back(member.physical_name);
  }
  return Invalid(
      "no header: none of the first {} lines names half of the columns of {} ({}{}); "
      "add one, or give --delimiter",
      kLinesSearched, object.name, Join(names, ", "),
      names.size() < object.properties.size() ? ", ..." : "");
}

}  // namespace

bool IsBlankRow(std::string_view row, char delimiter) {
  return std::ranges::all_of(row, [=](char c) { return c == delimiter || c == ' ' || c == '\t'; });
}

Result<CsvHeader> FindHeader(std::string_view start, const Property& object, char delimiter) {
  const std::string delimiters = delimiter != 0 ? std::string(1, delimiter) : ",;\t|";
  CsvHeader best;
  size_t best_score = 0;
  int64_t filled_lines = 0;
  for (int64_t number = 1; number <= kLinesSearched && !start.empty(); ++number) {
    const std::string_view line = TakeLine(start);
    if (line.find_first_not_of(delimiters + " ") == line.npos) continue;
    for (const char candidate : delimiters) {
      CsvHeader header = ReadAsHeader(line, candidate);
      MatchWords(object, header.names);
      const size_t score = Score(header, object);
      if (score <= best_score) continue;
      best = std::move(header);
      best.line = number;
      best.title_lines = filled_lines;
      best_score = score;
    }
    ++filled_lines;
    if (best_score >= object.properties.size() || best_score > 1) break;
  }
  if (best_score == 0) return NoHeader(object);
  WEIR_RETURN_IF_ERROR(CheckNames(best));
  return best;
}

}  // namespace weir::data
