#include "formats/parquet/thrift.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"

namespace weir::parquet::thrift {
namespace {

using enum Wire;

constexpr uint64_t kLongList = 15;  // in a list's header: the size follows
constexpr int kMaxSkipDepth = 64;
// A map column takes four elements of a schema.
constexpr uint64_t kMaxItems = 4 * kMaxFields + 1;

// After the first fault every read gives zero, which ends each struct and list.
class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : size_(bytes.size()), rest_(bytes) {}

  Result<Json> Run(std::span<const Member> members) && {
    Json object = ReadStruct(members);
    if (fault_) return std::unexpected(*std::move(fault_));
    return object;
  }

 private:
  void Stop(std::string_view cause, ErrorKind kind = ErrorKind::kInvalid) {
    if (!fault_) fault_ = Error{kind, Format("byte {}: {}", size_ - rest_.size(), cause)};
    rest_ = {};
  }

  std::string_view Take(uint64_t count) {
    if (count > rest_.size()) {
      Stop("it ends inside a value");
      return {};
    }
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  uint8_t Byte() {
    const std::string_view taken = Take(1);
    return taken.empty() ? 0 : static_cast<uint8_t>(taken[0]);
  }

  uint64_t Varint() {
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const uint8_t byte = Byte();
      value |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    Stop("a number is too long");
    return 0;
  }

  int64_t Zigzag() {
    const uint64_t value = Varint();
    return static_cast<int64_t>(value >> 1) ^ -static_cast<int64_t>(value & 1);
  }

  // Moves `id` on from the previous field's.
  Wire FieldHeader(int64_t& id) {
    const uint8_t header = Byte();
    const auto wire = static_cast<Wire>(header & 0xf);
    if (wire != kStop) id = header > 0xf ? id + (header >> 4) : static_cast<int16_t>(Zigzag());
    return wire;
  }

  std::pair<Wire, uint64_t> ListHeader() {
    const uint8_t header = Byte();
    const uint64_t count = header >> 4;
    return {static_cast<Wire>(header & 0xf), count == kLongList ? Varint() : count};
  }

  Json ReadStruct(std::span<const Member> members) {
    Json object = Json::Object();
    int64_t id = 0;
    for (Wire wire = FieldHeader(id); wire != kStop; wire = FieldHeader(id)) {
      const auto member = std::ranges::find(members, id, &Member::id);
      if (member != members.end() && member->wire == (wire == kFalse ? kBool : wire)) {
        object.Set(member->name, ReadValue(*member, wire));
      } else {
        Skip(wire, 0);
      }
    }
    return object;
  }

  Json ReadValue(const Member& member, Wire wire) {
    if (member.wire == kBool) return wire == kBool;
    if (wire == kByte) return Byte();
    if (wire == kBinary) return Take(Varint());
    if (wire == kStruct) return ReadStruct(member.members);
    if (wire == kList) return ReadList(member);
    const int64_t number = Zigzag();
    if (wire == kI32 && !std::in_range<int32_t>(number)) Stop("a number is too large");
    if (number >= 0 && std::cmp_less(number, member.symbols.size())) return member.symbols[number];
    return number;
  }

  Json ReadList(const Member& member) {
    const auto [wire, count] = ListHeader();
    if (count > 0 && wire != kStruct) Stop(Format("'{}' holds no structs", member.name));
    if (count > rest_.size()) Stop("it ends inside a list");
    if (count > kMaxItems) {
      Stop(Format("more fields than the limit of {}", kMaxFields), ErrorKind::kLimit);
    }
    Json list = Json::Array();
    for (uint64_t i = 0; i < count && !fault_; ++i) list.Push(ReadStruct(member.members));
    return list;
  }

  void Skip(Wire wire, int depth) {
    if (depth > kMaxSkipDepth) return Stop("values are nested too deeply");
    switch (wire) {
      case kBool:
      case kFalse:
        return;
      case kByte:
      case kDouble:
      case kUuid:
        Take(wire == kByte ? 1 : (wire == kDouble ? 8 : 16));
        return;
      case kI16:
      case kI32:
      case kI64:
        Varint();
        return;
      case kBinary:
        Take(Varint());
        return;
      case kList:
      case kSet: {
        const auto [item, count] = ListHeader();
        return SkipItems({item}, count, depth + 1);
      }
      case kMap: {
        const uint64_t count = Varint();
        const uint8_t both = count == 0 ? 0 : Byte();
        return SkipItems({Wire(both >> 4), Wire(both & 0xf)}, count, depth + 1);
      }
      case kStruct: {
        int64_t id = 0;
        for (Wire next = FieldHeader(id); next != kStop; next = FieldHeader(id)) {
          Skip(next, depth + 1);
        }
        return;
      }
      default:
        return Stop("a value is of no Thrift type");
    }
  }

  // Outside a field's header a boolean takes a byte, so every item takes at least one.
  void SkipItems(std::initializer_list<Wire> wires, uint64_t count, int depth) {
    for (uint64_t i = 0; i < count && !fault_; ++i) {
      for (const Wire wire : wires) Skip(wire == kBool || wire == kFalse ? kByte : wire, depth);
    }
  }

  size_t size_;
  std::string_view rest_;
  std::optional<Error> fault_;
};

void PutVarint(uint64_t value, std::string& out) {
  for (; value >= 0x80; value >>= 7) out += static_cast<char>((value & 0x7f) | 0x80);
  out += static_cast<char>(value);
}

void PutZigzag(int64_t value, std::string& out) {
  PutVarint((static_cast<uint64_t>(value) << 1) ^ (value < 0 ? ~uint64_t{0} : 0), out);
}

void PutHeader(uint64_t high, Wire wire, std::string& out) {
  out += static_cast<char>((high << 4) | std::to_underlying(wire));
}

void PutValue(const Member& member, const Json& value, std::string& out) {
  if (member.wire == kByte) {
    out += static_cast<char>(*value.AsInt());
  } else if (member.wire == kBinary) {
    PutVarint(value.text().size(), out);
    out += value.text();
  } else if (member.wire == kStruct) {
    out += Encode(value, member.members);
  } else if (member.wire == kList) {
    const uint64_t count = value.items().size();
    PutHeader(std::min(count, kLongList), kStruct, out);
    if (count >= kLongList) PutVarint(count, out);
    for (const Json& item : value.items()) out += Encode(item, member.members);
  } else if (value.is_string()) {
    PutZigzag(std::ranges::find(member.symbols, value.text()) - member.symbols.begin(), out);
  } else if (member.wire != kBool) {
    PutZigzag(*value.AsInt(), out);
  }
}

}  // namespace

Result<Json> Decode(std::string_view bytes, std::span<const Member> members) {
  return Decoder(bytes).Run(members);
}

std::string Encode(const Json& object, std::span<const Member> members) {
  std::string out;
  int previous = 0;
  for (const Member& member : members) {
    const Json* value = object.Find(member.name);
    if (value == nullptr) continue;
    const int step = member.id - std::exchange(previous, member.id);
    const bool is_short = step > 0 && step <= 0xf;
    PutHeader(is_short ? step : 0, value->AsBool() == false ? kFalse : member.wire, out);
    if (!is_short) PutZigzag(member.id, out);
    PutValue(member, *value, out);
  }
  PutHeader(0, kStop, out);
  return out;
}

}  // namespace weir::parquet::thrift
