#include "config/cron.h"

#include <charconv>
#include <chrono>
#include <ranges>
#include <utility>
#include <vector>

#include "base/text.h"

namespace weir {
namespace {

constexpr int64_t kSecondsPerDay = 86'400;
// The 29th of February on a given weekday can take this long to come.
constexpr int64_t kLongestWaitDays = int64_t{41} * 366;

struct CronField {
  std::string_view name;
  int least;
  int most;
  std::string_view words;  // of three letters each, for `least` and on
};

constexpr auto kCronFields = std::to_array<CronField>({
    {"second", 0, 59},
    {"minute", 0, 59},
    {"hour", 0, 23},
    {"day of the month", 1, 31},
    {"month", 1, 12, "janfebmaraprmayjunjulaugsepoctnovdec"},
    {"day of the week", 0, 7, "sunmontuewedthufrisat"},
});

constexpr auto kCronNicknames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"@hourly", "0 * * * *"},
    {"@daily", "0 0 * * *"},
    {"@midnight", "0 0 * * *"},
    {"@weekly", "0 0 * * 0"},
    {"@monthly", "0 0 1 * *"},
    {"@yearly", "0 0 1 1 *"},
    {"@annually", "0 0 1 1 *"},
});

Result<int> CronNumber(std::string_view text, const CronField& field) {
  if (const size_t at = field.words.find(text);
      text.size() == 3 && at != text.npos && at % 3 == 0) {
    return field.least + static_cast<int>(at / 3);
  }
  int number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error == std::errc() && end == text.end() && number >= field.least && number <= field.most) {
    return number;
  }
  return Invalid("'{}' is no {}, which is from {} to {}", text, field.name, field.least,
                 field.most);
}

// "5", "1-5", "*/15" or "10/5".
Status AllowRange(std::string_view text, const CronField& field, std::bitset<60>& allowed) {
  const size_t slash = text.find('/');
  const std::string_view range = text.substr(0, slash);
  int first = field.least;
  int last = field.most;
  int step = 1;
  if (slash != text.npos) {
    WEIR_ASSIGN_OR_RETURN(step, CronNumber(text.substr(slash + 1), {"step", 1, field.most}));
  }
  if (range != "*" && range != "?") {
    const size_t dash = range.find('-');
    WEIR_ASSIGN_OR_RETURN(first, CronNumber(range.substr(0, dash), field));
    if (dash != range.npos) {
      WEIR_ASSIGN_OR_RETURN(last, CronNumber(range.substr(dash + 1), field));
      if (last == 0 && first > 0 && field.most == 7) last = 7;  // fri-sun
    } else if (slash == text.npos) {
      last = first;
    }
  }
  if (first > last) return Invalid("the range '{}' runs backwards", range);
  for (int value = first; value <= last; value += step) allowed.set(value);
  return {};
}

std::vector<std::string> CronWords(std::string_view text) {
  std::string lower = ToLower(Trim(text));
  for (const auto& [nickname, meaning] : kCronNicknames) {
    if (lower == nickname) lower = meaning;
  }
  std::ranges::replace(lower, '\t', ' ');
  std::vector<std::string> words;
  for (const auto word : std::views::split(lower, ' ')) {
    if (!word.empty()) words.emplace_back(word.begin(), word.end());
  }
  return words;
}

}  // namespace

Result<Cron> Cron::Parse(std::string_view text) {
  std::vector<std::string> words = CronWords(text);
  if (words.size() == kParts - 1) words.insert(words.begin(), "0");
  if (words.size() != kParts) {
    return Invalid(
        "a schedule is five fields, as in '*/15 * * * *', or @hourly, @daily or @weekly");
  }
  Cron cron;
  cron.text_ = Trim(text);
  for (size_t part = 0; part < kParts; ++part) {
    for (const auto range : std::views::split(words[part], ',')) {
      WEIR_RETURN_IF_ERROR(
          AllowRange(std::string_view(range), kCronFields[part], cron.allowed_[part]));
    }
  }
  if (cron.allowed_[kWeekday][7]) cron.allowed_[kWeekday].set(0);
  const auto is_open = [&](Part part) { return words[part][0] == '*' || words[part][0] == '?'; };
  cron.either_day_ = !is_open(kDay) && !is_open(kWeekday);
  if (!cron.Search(0)) return Invalid("the schedule '{}' never comes", cron.text_);
  return cron;
}

int64_t Cron::Next(int64_t seconds) const {
  return Search(seconds + 1).value_or(seconds + (kLongestWaitDays * kSecondsPerDay));
}

bool Cron::HasDay(int64_t day) const {
  const std::chrono::sys_days date{std::chrono::days(day)};
  const std::chrono::year_month_day parts(date);
  const bool by_number = allowed_[kDay][static_cast<unsigned>(parts.day())];
  const bool by_name = allowed_[kWeekday][std::chrono::weekday(date).c_encoding()];
  return allowed_[kMonth][static_cast<unsigned>(parts.month())] &&
         (either_day_ ? by_number || by_name : by_number && by_name);
}

std::optional<int64_t> Cron::Search(int64_t seconds) const {
  const auto next_whole = [&](int64_t unit) { return ((seconds / unit) + 1) * unit; };
  for (const int64_t end = seconds + (kLongestWaitDays * kSecondsPerDay); seconds < end;) {
    if (!HasDay(seconds / kSecondsPerDay)) {
      seconds = next_whole(kSecondsPerDay);
    } else if (!allowed_[kHour][seconds / 3600 % 24]) {
      seconds = next_whole(3600);
    } else if (!allowed_[kMinute][seconds / 60 % 60]) {
      seconds = next_whole(60);
    } else if (!allowed_[kSecond][seconds % 60]) {
      ++seconds;
    } else {
      return seconds;
    }
  }
  return std::nullopt;
}

}  // namespace weir
