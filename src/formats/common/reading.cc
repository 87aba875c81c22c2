#include "formats/common/reading.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <ranges>

#include "base/limits.h"
#include "base/text.h"
#include "schema/spelling.h"

namespace weir {
namespace {

std::optional<std::string_view> Bracketed(std::string_view text, std::string_view head,
                                          std::string_view brackets) {
  if (!text.starts_with(head)) return std::nullopt;
  text = Trim(text.substr(head.size()));
  if (!text.starts_with(brackets[0]) || !text.ends_with(brackets[1])) return std::nullopt;
  return Trim(text.substr(1, text.size() - 2));
}

}  // namespace

Result<const Json*> ReadLimits::AdmitField(const Json& member, std::string_view path,
                                           std::unordered_set<std::string_view>& names) {
  if (++fields_ > kMaxFields) {
    return Fail(ErrorKind::kLimit, "{}more fields than the limit of {}", Place(member, ""),
                kMaxFields);
  }
  WEIR_ASSIGN_OR_RETURN(const Json* name, Require(member, "name", path, Json::Kind::kString));
  if (names.insert(name->text()).second) return name;
  return InvalidField(*name, FieldPath(path, name->text()), "the name is used twice");
}

Status ReadLimits::CheckDepth(size_t depth, const Json& where) {
  if (depth <= kMaxNesting) return {};
  return Fail(ErrorKind::kLimit, "{}nested beyond the limit of {} levels", Place(where, ""),
              kMaxNesting);
}

std::string Place(const Json& where, std::string_view path) {
  return (where.line() > 0 ? Format("line {}: ", where.line()) : "") +
         (path.empty() ? "" : Format("field {}: ", path));
}

Result<const Json*> Require(const Json& object, std::string_view key, std::string_view path,
                            std::optional<Json::Kind> kind) {
  constexpr std::array kKinds = {"null",     "a boolean", "a number",
                                 "a string", "a list",    "an object"};
  if (!object.is_object()) {
    return InvalidField(object, path, "expected an object with '{}', found {}", key,
                        object.KindName());
  }
  const Json* member = object.Find(key);
  if (member == nullptr) return InvalidField(object, path, "'{}' is missing", key);
  if (kind && member->kind() != *kind) {
    return InvalidField(*member, path, "'{}' must be {}, not {}", key,
                        kKinds[static_cast<size_t>(*kind)], member->KindName());
  }
  return member;
}

Result<std::optional<bool>> OptionalBool(const Json& object, std::string_view key,
                                         std::string_view path) {
  if (!object[key].is_null()) WEIR_RETURN_IF_ERROR(Require(object, key, path, Json::Kind::kBool));
  return object[key].AsBool();
}

bool HasAny(const Json& object, std::initializer_list<std::string_view> keys) {
  return std::ranges::any_of(keys,
                             [&](std::string_view key) { return object.Find(key) != nullptr; });
}

Json MembersExcept(const Json& object, std::initializer_list<std::string_view> known) {
  Json rest = Json::Object();
  for (const auto& [key, value] : object.members()) {
    if (!std::ranges::contains(known, key)) rest.Add(key, value);
  }
  return rest;
}

std::vector<int> TypeArguments(std::string_view text, std::string_view head,
                               std::string_view brackets) {
  std::vector<int> numbers;
  for (const auto part : std::views::split(Bracketed(text, head, brackets).value_or(""), ',')) {
    const std::string_view digits = Trim(std::string_view(part));
    const char* end = std::to_address(digits.end());
    const auto parsed =
        std::from_chars(std::to_address(digits.begin()), end, numbers.emplace_back());
    if (parsed.ec != std::errc() || parsed.ptr != end || numbers.back() < 0) return {};
  }
  return numbers;
}

Result<TypePtr> TableDecimal(int precision, int scale, const Json& name, std::string_view path) {
  if (precision >= 1 && precision <= 38 && scale <= precision) {
    return MakeType(DecimalType{precision, scale});
  }
  return InvalidField(name, path, "{} needs a precision of 1 to 38, and a scale within it",
                      name.text());
}

std::unexpected<Error> UnknownType(std::string_view format, const Json& name, std::string_view path,
                                   const std::map<std::string_view, TypePtr>& known) {
  const auto words = std::ranges::to<std::vector>(std::views::keys(known));
  return InvalidField(name, path, "unknown {} type '{}'{}", format, name.text(),
                      DidYouMean(name.text(), words));
}

std::optional<GeometryType> ParseGeometry(std::string_view text) {
  for (const std::string_view head : {"geometry", "geography"}) {
    if (const auto parameters = Bracketed(text, head, "()"); parameters || text == head) {
      return GeometryType{head == "geography", std::string(parameters.value_or(""))};
    }
  }
  return std::nullopt;
}

}  // namespace weir
