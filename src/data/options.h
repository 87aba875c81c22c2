// What a user can say about a data file.
#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace weir::data {

enum class FileFormat { kCsv, kTsv, kJsonLines, kParquet };
inline constexpr std::array<std::string_view, 4> kFileFormatNames = {"csv", "tsv", "jsonl",
                                                                     "parquet"};

// By its extension, in any letter case.
Result<FileFormat> FormatOfPath(const std::filesystem::path& path);

enum class DateOrder { kUnknown, kDayFirst, kMonthFirst };

struct CsvOptions {
  char delimiter = 0;     // 0: whichever splits the header
  char decimal_mark = 0;  // 0: whichever the first rows show
  DateOrder date_order = DateOrder::kUnknown;
  std::vector<std::string> nulls;  // unquoted text that is NULL, besides the empty one
};

// How much work is done at once, and who hears of it.
struct Pace {
  int threads = 1;
  // Called by one thread at a time, with a share from 0 to 1.
  std::function<void(std::string_view stage, double done)> progress = [](auto, auto) {};
};

}  // namespace weir::data
