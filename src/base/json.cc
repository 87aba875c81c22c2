#include "base/json.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <unordered_map>

#include "base/text.h"

namespace weir {
namespace {

void AppendQuoted(std::string_view text, std::string& out) {
  constexpr std::string_view kSpecial = "\"\\\n\r\t";
  constexpr std::string_view kEscapes = "\"\\nrt";
  out += '"';
  for (char c : text) {
    if (c != '"' && c != '\\' && static_cast<unsigned char>(c) >= 0x20) {
      out += c;
    } else if (const size_t special = kSpecial.find(c); special != std::string_view::npos) {
      out += {'\\', kEscapes[special]};
    } else {
      out += "\\u00" + ToHex({&c, 1});
    }
  }
  out += '"';
}

// Without a `depth`, writes no white space.
void Append(const Json& value, std::optional<size_t> depth, std::string& out) {
  if (value.is_string()) return AppendQuoted(value.text(), out);
  if (!value.is_array() && !value.is_object()) {
    out += value.is_null() ? "null" : value.text();
    return;
  }
  const auto inner = depth.transform([](size_t outer) { return outer + 1; });
  const auto new_line = [&out](std::optional<size_t> level) {
    if (level) out.append("\n").append(2 * *level, ' ');
  };
  const size_t size = value.items().size() + value.members().size();
  out += value.is_array() ? '[' : '{';
  for (size_t i = 0; i < size; ++i) {
    if (i > 0) out += ',';
    new_line(inner);
    if (value.is_object()) {
      AppendQuoted(value.members()[i].key, out);
      out += depth ? ": " : ":";
    }
    Append(value.is_array() ? value.items()[i] : value.members()[i].value, inner, out);
  }
  if (size > 0) new_line(depth);
  out += value.is_array() ? ']' : '}';
}

}  // namespace

Json::Json() = default;
Json::Json(const Json&) = default;
Json::Json(Json&&) noexcept = default;
Json& Json::operator=(const Json&) = default;
Json& Json::operator=(Json&&) noexcept = default;
Json::~Json() = default;

Json::Json(Kind kind, std::string text) : kind_(kind), text_(std::move(text)) {}
Json::Json(const char* text) : Json(Kind::kString, text) {}
Json::Json(std::string_view text) : kind_(Kind::kString), text_(text) {}
Json::Json(std::string text) : Json(Kind::kString, std::move(text)) {}

Json Json::Number(std::string text) { return {Kind::kNumber, std::move(text)}; }

Json Json::Array(std::vector<Json> items) {
  Json array(Kind::kArray, {});
  array.items_ = std::move(items);
  return array;
}

Json Json::Object() {
  Json object;
  object.kind_ = Kind::kObject;
  return object;
}

Json Json::Object(std::vector<Member> members) {
  Json object = Object();
  object.members_ = std::move(members);
  return object;
}

std::string_view Json::KindName() const {
  constexpr std::array<std::string_view, 6> kNames = {"null",     "a boolean", "a number",
                                                      "a string", "a list",    "an object"};
  return kNames[static_cast<size_t>(kind_)];
}

std::optional<bool> Json::AsBool() const {
  return is_bool() ? std::optional(text_ == "true") : std::nullopt;
}

std::optional<int64_t> Json::AsInt() const {
  int64_t value = 0;
  const char* end = text_.data() + text_.size();
  const auto parsed = std::from_chars(text_.data(), end, value);
  if (!is_number() || parsed.ec != std::errc() || parsed.ptr != end) return std::nullopt;
  return value;
}

const Json* Json::Find(std::string_view key) const {
  // The first byte spares most keys of the same length a call to memcmp.
  const char first = key.empty() ? '\0' : key.front();
  for (const Member& member : members_) {
    if (member.key[0] == first && member.key == key) return &member.value;
  }
  return nullptr;
}

const Json& Json::operator[](std::string_view key) const {
  static const Json kAbsent;
  const Json* value = Find(key);
  return value != nullptr ? *value : kAbsent;
}

void Json::Push(Json item) { items_.push_back(std::move(item)); }

void Json::Add(std::string key, Json value) {
  members_.push_back({std::move(key), std::move(value)});
}

void Json::Set(std::string_view key, Json value) {
  const auto member = std::ranges::find(members_, key, &Member::key);
  if (member == members_.end()) return Add(std::string(key), std::move(value));
  member->value = std::move(value);
}

bool Json::operator==(const Json& other) const {
  if (kind_ != other.kind_ || text_ != other.text_ || items_ != other.items_ ||
      members_.size() != other.members_.size()) {
    return false;
  }
  std::unordered_map<std::string_view, const Json*> theirs;
  for (const Member& member : other.members_) theirs.emplace(member.key, &member.value);
  return std::ranges::all_of(members_, [&theirs](const Member& member) {
    const auto match = theirs.find(member.key);
    return match != theirs.end() && *match->second == member.value;
  });
}

std::string ToJson(const Json& value) {
  std::string out;
  Append(value, std::nullopt, out);
  return out;
}

std::string ToPrettyJson(const Json& value) {
  std::string out;
  Append(value, 0, out);
  return out + '\n';
}

Json TextOrNull(std::string_view text) { return text.empty() ? Json() : Json(text); }

Json StringList(const std::vector<std::string>& strings) {
  return Json::Array({strings.begin(), strings.end()});
}

std::vector<std::string> TextsOf(const Json& list) {
  std::vector<std::string> texts;
  texts.reserve(list.items().size());
  for (const Json& item : list.items()) texts.push_back(item.text());
  return texts;
}

}  // namespace weir
