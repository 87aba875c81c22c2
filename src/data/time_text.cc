#include "data/time_text.h"

namespace weir::data {
namespace {

constexpr std::array kClocks = {"H:mm[:ss][.SSSSSS][.SSS]", "h:mm[:ss] a"};

// Each date alone, and before each clock.
void AddDates(std::initializer_list<std::string> dates, std::vector<TimeFormat>& formats) {
  for (const std::string& date : dates) {
    formats.push_back(TimeFormat::Compile(date).value());
    for (const char* clock : kClocks) {
      formats.push_back(TimeFormat::Compile(date + "[,] " + clock).value());
    }
  }
}

std::optional<ClockReading> ReadAny(const std::vector<TimeFormat>& formats, std::string_view text) {
  for (const TimeFormat& format : formats) {
    if (const auto reading = format.Parse(text)) return reading;
  }
  return std::nullopt;
}

}  // namespace

Result<TimeReader> TimeReader::Make(const PlannedColumn& column, std::optional<DateOrder> order) {
  TimeReader reader;
  WEIR_ASSIGN_OR_RETURN(reader.timeline_, Timeline::Make(column));
  reader.is_date_ = column.type->Is<DateType>();
  const bool is_time = column.type->Is<TimeType>();
  std::vector<TimeFormat>& formats = reader.formats_;
  const Result<TimeFormat> own = TimeFormat::Compile(column.declared.format);
  const bool has_format = own && !column.declared.format.empty();
  if (has_format) formats.push_back(*own);
  if (reader.is_date_) formats.push_back(TimeFormat::Iso(LogicalType::kDate));
  formats.push_back(TimeFormat::Iso(is_time ? LogicalType::kTime : LogicalType::kTimestamp));
  if (!is_time && !reader.is_date_) formats.push_back(TimeFormat::Iso(LogicalType::kDate));
  if (has_format || !order) return reader;
  if (is_time) {
    for (const char* clock : kClocks) formats.push_back(TimeFormat::Compile(clock).value());
    return reader;
  }
  const bool unknown = order == DateOrder::kUnknown;
  if (order != DateOrder::kMonthFirst) {
    AddDates({"d/M/yyyy", "d-M-yyyy"}, unknown ? reader.day_first_ : formats);
  }
  if (order != DateOrder::kDayFirst) {
    AddDates({"M/d/yyyy", "M-d-yyyy"}, unknown ? reader.month_first_ : formats);
  }
  AddDates({order == DateOrder::kMonthFirst ? "M.d.yyyy" : "d.M.yyyy", "yyyy/M/d", "yyyy-M-d",
            "yyyy.M.d", "d MMM yyyy", "d MMMM yyyy", "d-MMM-yyyy", "MMM d, yyyy", "MMMM d, yyyy"},
           formats);
  return reader;
}

Reading TimeReader::Read(std::string_view text, int64_t& value) const {
  std::optional<ClockReading> reading = ReadAny(formats_, text);
  if (!reading) {
    reading = ReadAny(day_first_, text);
    const std::optional<ClockReading> other = ReadAny(month_first_, text);
    if (reading && other && reading->seconds != other->seconds) return Reading::kAmbiguous;
    if (!reading) reading = other;
  }
  if (!reading) return Reading::kUnfit;
  const Units units = timeline_.Place(*reading);
  value = static_cast<int64_t>(units.floor);
  // Spark too drops what is finer than a microsecond, but a time of day is not lost in silence.
  return units.floor == value && (units.exact || !is_date_) ? Reading::kFits : Reading::kUnfit;
}

}  // namespace weir::data
