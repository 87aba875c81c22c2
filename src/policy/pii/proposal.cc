#include "policy/pii/proposal.h"

#include <algorithm>

#include "policy/pii/kinds.h"
#include "schema/spelling.h"

namespace weir::policy {
namespace {

constexpr int64_t kHmacLength = 64;
// A token of SIV is longer than its value, so only a generous length is taken to leave room.
constexpr int64_t kRoomForSiv = 255;

// A key serves one method, so each has a name of its own.
Json Keyed(std::string_view method) {
  return Json::Object({{"method", method}, {"key", Format("pii_{}", method)}});
}

// Nothing if `length` characters cannot give FF1 its million values.
std::optional<Json> Ff1(std::string_view alphabet, int64_t length) {
  if (alphabet.empty() || length < (alphabet == "digits" ? 6 : 4)) return std::nullopt;
  return Json::Object({{"method", "ff1"}, {"key", "pii"}, {"alphabet", alphabet}});
}

}  // namespace

ProtectionProposal ProposeProtection(const PiiField& found) {
  const Type& type = *found.field.type;
  if (!type.Is<StringType>()) {
    return {.note = Format("only a string can be protected, and this is {}", TypeName(type))};
  }
  const Constraints& constraints = found.field.constraints;
  const int64_t length = constraints.max_length.value_or(INT64_MAX);
  const auto kind = std::ranges::find(PiiKinds(), found.kind, &PiiKind::name);
  if (auto ff1 = Ff1(kind == PiiKinds().end() ? "" : kind->ff1_alphabet, length)) return {*ff1};
  if (length >= kRoomForSiv) {
    if (!constraints.max_length) return {Keyed("siv")};
    return {Keyed("siv"), Format("it fits values of up to {} bytes", length / 4 * 3 - 16)};
  }
  const std::string one_way = Format("one way: {} characters leave siv too little room", length);
  if (length >= kHmacLength) return {Keyed("hmac"), one_way};
  const bool is_key =
      constraints.key_position || constraints.unique || !constraints.references.empty();
  if (!is_key) return {Json::Object({{"method", "mask"}}), one_way};
  if (auto ff1 = Ff1("alphanumeric", length)) {
    return {*ff1, "a value must be ASCII, with four letters or digits"};
  }
  return {.note = "it is too short for a token, and a key cannot be masked"};
}

}  // namespace weir::policy
