#include "guard/timeline.h"

#include <stdexcept>

#include "contract/type_fit.h"

namespace weir {
namespace {

namespace chrono = std::chrono;

constexpr int64_t kNanosPerSecond = 1'000'000'000;

int64_t NanosPer(TimeUnit unit) {
  return unit == TimeUnit::kMillis ? 1'000'000 : (unit == TimeUnit::kMicros ? 1'000 : 1);
}

Result<const chrono::time_zone*> FindZone(const std::string& name) {
  if (name.empty() || name == "UTC" || name == "Etc/UTC") return nullptr;
  try {
    return chrono::locate_zone(name);
  } catch (const std::runtime_error&) {
    return Invalid("this machine does not know the time zone '{}'", name);
  }
}

}  // namespace

bool IsTemporal(const PlannedColumn& column) {
  const Type& type = *column.type;
  return type.Is<DateType>() || type.Is<TimestampType>() || type.Is<TimeType>() ||
         (IsText(type) && column.declared.is_temporal());
}

Result<Timeline> Timeline::Make(const PlannedColumn& column) {
  Timeline line;
  const DeclaredType& declared = column.declared;
  if (const auto* timestamp = column.type->As<TimestampType>()) {
    line.is_instant_ = timestamp->is_instant;
    line.nanos_per_unit_ = NanosPer(timestamp->unit);
  } else if (const auto* time = column.type->As<TimeType>()) {
    line.type_ = LogicalType::kTime;
    line.nanos_per_unit_ = NanosPer(time->unit);
  } else if (column.type->Is<DateType>()) {
    line.type_ = LogicalType::kDate;
    line.nanos_per_unit_ = 86'400 * kNanosPerSecond;
  } else {
    line.type_ = *declared.logical;
    line.is_instant_ = line.type_ == LogicalType::kTimestamp;
  }
  if (declared.format.empty()) {
    line.format_ = TimeFormat::Iso(line.type_);
    line.needs_offset_ = declared.has_zone;
  } else if (Result<TimeFormat> format = TimeFormat::Compile(declared.format)) {
    line.format_ = *std::move(format);
  } else if (IsText(*column.type)) {  // any other column can do without it
    return std::unexpected(format.error());
  }
  WEIR_ASSIGN_OR_RETURN(line.zone_, FindZone(declared.default_zone));
  return line;
}

Int128 Timeline::ToNanos(const ClockReading& reading) const {
  chrono::seconds seconds(reading.seconds);
  if (reading.offset && type_ != LogicalType::kDate) {
    seconds -= chrono::seconds(*reading.offset);
    if (zone_ && !is_instant_) seconds += zone_->get_info(chrono::sys_seconds(seconds)).offset;
  } else if (zone_ && is_instant_) {
    // Where the clocks change, the offset before the change counts, as in Java.
    seconds -= zone_->get_info(chrono::local_seconds(seconds)).first.offset;
  }
  return Int128{seconds.count()} * kNanosPerSecond + reading.nanos;
}

Result<Units> Timeline::ReadLiteral(std::string_view text) const {
  std::optional<ClockReading> reading = format_ ? format_->Parse(text) : std::nullopt;
  const bool is_time = type_ == LogicalType::kTime;
  if (!reading) reading = TimeFormat::Iso(is_time ? type_ : LogicalType::kTimestamp).Parse(text);
  if (!reading && !is_time) reading = TimeFormat::Iso(LogicalType::kDate).Parse(text);
  if (!reading) {
    return Invalid("'{}' is not a {}", text, kLogicalTypeNames[std::to_underlying(type_)]);
  }
  return Place(*reading);
}

Units Timeline::Place(const ClockReading& reading) const {
  const Int128 nanos = ToNanos(reading);
  const Int128 rest = nanos % nanos_per_unit_;
  return Units{nanos / nanos_per_unit_ - (rest < 0 ? 1 : 0), rest == 0};
}

std::optional<Int128> Timeline::ReadValue(std::string_view text) const {
  const std::optional<ClockReading> reading = format_->Parse(text);
  if (!reading || needs_offset_ == !reading->offset) return std::nullopt;
  return ToNanos(*reading);
}

}  // namespace weir
