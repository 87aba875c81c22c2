#include "connectors/delta/log_listing.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <ranges>

namespace weir::connectors::delta {
namespace {

namespace fs = std::filesystem;

constexpr size_t kVersionDigits = 20;
constexpr size_t kPartDigits = 10;
constexpr size_t kUuidLength = 36;

// By version and number of parts: two writers may each have begun a checkpoint of one version.
using Parts = std::map<std::pair<int64_t, int64_t>, std::map<int64_t, fs::path>>;

std::optional<int64_t> ParsePadded(const std::string& text, size_t digits) {
  int64_t value = 0;
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, value);
  const bool whole = parsed.ec == std::errc() && parsed.ptr == end && text.size() == digits;
  return whole && value >= 0 ? std::optional(value) : std::nullopt;
}

void Classify(const fs::path& file, LogListing& listing, Parts& parts) {
  const std::string name = file.filename().string();
  std::vector<std::string> words;
  for (const auto word : std::views::split(name, '.')) words.emplace_back(word.begin(), word.end());
  const std::optional<int64_t> version = ParsePadded(words.front(), kVersionDigits);
  const bool json = words.back() == "json";
  const bool parquet = words.back() == "parquet";
  if (!version || !(json || parquet)) return;

  const bool checkpoint = words[1] == "checkpoint";
  if (json && words.size() == 2) {
    listing.commits.emplace(*version, file);
  } else if (checkpoint && ((parquet && words.size() == 3) ||
                            (words.size() == 4 && words[2].size() == kUuidLength))) {
    listing.checkpoints.push_back({*version, {file}});
  } else if (checkpoint && parquet && words.size() == 5) {
    const int64_t part = ParsePadded(words[2], kPartDigits).value_or(0);
    const int64_t count = ParsePadded(words[3], kPartDigits).value_or(0);
    if (part < 1 || part > count) return;
    parts[{*version, count}].emplace(part, file);
  } else {
    return;
  }
  listing.latest = std::max(listing.latest, *version);
}

}  // namespace

Result<LogListing> ListLog(const fs::path& log) {
  LogListing listing;
  Parts parts;
  std::error_code error;
  for (fs::directory_iterator entry(log, error); entry != fs::directory_iterator();
       entry.increment(error)) {
    Classify(entry->path(), listing, parts);
  }
  if (error) return Fail(ErrorKind::kIo, "{}: {}", log.string(), error.message());

  for (const auto& [key, files] : parts) {
    if (std::ssize(files) != key.second) continue;
    Checkpoint& whole = listing.checkpoints.emplace_back(key.first);
    for (const auto& [part, file] : files) whole.files.push_back(file);
  }
  std::ranges::sort(listing.checkpoints, std::greater(), &Checkpoint::version);
  return listing;
}

}  // namespace weir::connectors::delta
