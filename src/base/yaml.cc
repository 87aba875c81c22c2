// ParseYaml, on yaml-cpp's event parser.
#include "base/yaml.h"

#include <utf8.h>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>
#include <sstream>

#include "base/json_builder.h"
#include "base/limits.h"

namespace weir {
namespace {

std::string_view TakeDigits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

std::string_view TakeOneOf(std::string_view& text, std::string_view characters) {
  const std::string_view taken = text.substr(0, !text.empty() && characters.contains(text[0]));
  text.remove_prefix(taken.size());
  return taken;
}

// A decimal number of the core schema, in JSON's stricter spelling.
std::optional<Json> ReadDecimal(std::string_view text) {
  std::string number = TakeOneOf(text, "+-") == "-" ? "-" : "";
  std::string_view whole = TakeDigits(text);
  const bool has_point = !TakeOneOf(text, ".").empty();
  const std::string_view fraction = TakeDigits(text);
  if (whole.empty() && fraction.empty()) return std::nullopt;
  const std::string_view exponent = text;
  if (!TakeOneOf(text, "eE").empty()) {
    TakeOneOf(text, "+-");
    if (TakeDigits(text).empty()) return std::nullopt;
  }
  if (!text.empty()) return std::nullopt;
  while (whole.starts_with('0')) whole.remove_prefix(1);
  number += whole.empty() ? "0" : whole;
  if (has_point) number.append(".").append(fraction.empty() ? "0" : fraction);
  return Json::Number(number.append(exponent));
}

Json ResolvePlain(const std::string& text) {
  if (text == "true" || text == "True" || text == "TRUE") return true;
  if (text == "false" || text == "False" || text == "FALSE") return false;
  if (text.starts_with("0x") || text.starts_with("0o")) {
    uint64_t value = 0;
    const char* end = text.data() + text.size();
    const auto parsed = std::from_chars(text.data() + 2, end, value, text[1] == 'x' ? 16 : 8);
    if (parsed.ec == std::errc() && parsed.ptr == end) return value;
  }
  return ReadDecimal(text).value_or(text);
}

// yaml-cpp turns the escapes \N and \_ into Latin-1 bytes.
std::string RepairEscapes(std::string_view text) {
  std::string repaired;
  for (size_t bad = 0; (bad = utf8::find_invalid(text)) != std::string_view::npos;) {
    repaired += text.substr(0, bad);
    utf8::append(static_cast<unsigned char>(text[bad]), repaired);
    text.remove_prefix(bad + 1);
  }
  return repaired.append(text);
}

// What a copy of a value costs: long text weighs as much as the values that would fill it.
struct Extent {
  size_t weight = 1;
  size_t height = 0;

  static Extent Of(const Json& value) {
    Extent extent{.weight = 1 + value.text().size() / sizeof(Json)};
    for (const Json& item : value.items()) extent.Include(Of(item));
    for (const auto& [key, member] : value.members()) {
      extent.weight += key.size() / sizeof(Json);
      extent.Include(Of(member));
    }
    return extent;
  }

  void Include(Extent child) {
    weight += child.weight;
    height = std::max(height, child.height + 1);
  }
};

// `object` with its `<<` member replaced by the members that it names and `object` lacks.
Result<Json> Merge(const Json& object) {
  std::set<std::string_view> taken;
  for (const Json::Member& member : object.members()) taken.insert(member.key);
  Json merged = Json::Object();
  merged.set_line(object.line());
  for (const auto& [key, value] : object.members()) {
    if (key != "<<") {
      merged.Add(key, value);
      continue;
    }
    for (const Json& source : value.is_array() ? std::span(value.items()) : std::span(&value, 1)) {
      if (!source.is_object()) return InvalidAt(value, "'<<' takes a mapping or a list of them");
      for (const Json::Member& member : source.members()) {
        if (taken.insert(member.key).second) merged.Add(member.key, member.value);
      }
    }
  }
  return merged;
}

// The parser can be stopped only by an exception, so these throw an Error, which ParseYaml catches.
class YamlEvents final : public YAML::EventHandler {
 public:
  Json Finish() && { return std::move(builder_).Finish(); }

  void OnDocumentStart(const YAML::Mark&) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { Add(At(mark, {}), anchor); }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    const bool typed =
        tag == "?" ||
        (tag.starts_with("tag:yaml.org,2002:") &&
         (tag.ends_with(":int") || tag.ends_with(":float") || tag.ends_with(":bool")));
    if (builder_.expects_key() && typed && text == "<<") open_.back().merges = true;
    const bool is_text = !typed || builder_.expects_key();
    Add(At(mark, is_text ? RepairEscapes(text) : ResolvePlain(text)), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) Check(Invalid("line {}: an alias inside itself", mark.line + 1));
    Add(At(mark, Copy(found->second, mark.line + 1)), YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    Open(At(mark, Json::Array()), anchor);
  }

  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    Open(At(mark, Json::Object()), anchor);
  }

  void OnSequenceEnd() override { Close(); }
  void OnMapEnd() override { Close(); }

 private:
  struct Level {
    YAML::anchor_t anchor;
    bool merges = false;
  };

  static void Check(const Status& status) {
    if (!status) throw Error(status.error());
  }

  static Json At(const YAML::Mark& mark, Json value) {
    value.set_line(mark.line + 1);
    return value;
  }

  Json Copy(const Json& value, int line) {
    const Extent extent = Extent::Of(value);
    copied_ += extent.weight;
    if (copied_ > kMaxAliasedValues) {
      Check(Fail(ErrorKind::kLimit, "line {}: aliases expand beyond the limit of {} values", line,
                 kMaxAliasedValues));
    }
    if (builder_.depth() + extent.height > kMaxDocumentNesting) {
      Check(Fail(ErrorKind::kLimit, "line {}: nested beyond the limit of {} levels", line,
                 kMaxNesting));
    }
    return value;
  }

  void Add(Json value, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = Copy(value, value.line());
    if (!builder_.expects_key()) return builder_.Add(std::move(value));
    if (value.is_array() || value.is_object()) {
      Check(InvalidAt(value, "a key must be text, not {}; quote a value that starts with '{{'",
                      value.KindName()));
    }
    builder_.Key(value.is_null() ? "null" : value.text());
  }

  void Open(Json container, YAML::anchor_t anchor) {
    Check(builder_.Open(std::move(container)));
    open_.push_back({anchor});
  }

  void Close() {
    const Level level = open_.back();
    open_.pop_back();
    Result<Json> closed = builder_.Close();
    if (level.merges) closed = closed.and_then(Merge);
    if (!closed) throw Error(closed.error());
    Add(*std::move(closed), level.anchor);
  }

  JsonBuilder builder_;
  std::vector<Level> open_;
  std::map<YAML::anchor_t, Json> anchors_;
  size_t copied_ = 0;
};

std::string Prepare(std::string_view text) {
  std::string prepared(text);
  // A lone carriage return is a line break in YAML, but not to the library.
  for (size_t i = 0; (i = prepared.find('\r', i)) != std::string::npos; ++i) {
    if (prepared[i + 1] != '\n') prepared[i] = '\n';
  }
  // Without the comment, the library accepts a quote that is still open at the final newline.
  if (prepared.ends_with('\n')) prepared += '#';
  return prepared;
}

// What an editor hides, and what is then the likely cause of an error.
std::string_view HiddenCause(std::string_view text) {
  if (text.contains("\n\t")) return "; indent with spaces, not tabs";
  if (text.contains(":\u00a0") || text.contains("\n\u00a0") || text.contains("-\u00a0")) {
    return "; the file has no-break spaces, so replace them with plain ones";
  }
  return "";
}

Result<Json> ParseOnlyDocument(std::istream& stream) {
  YAML::Parser parser(stream);
  YamlEvents first;
  parser.HandleNextDocument(first);
  YamlEvents second;
  parser.HandleNextDocument(second);
  // A final "---" starts an empty document, which does no harm.
  if (const Json extra = std::move(second).Finish(); !extra.is_null() || parser) {
    return InvalidAt(extra, "not valid YAML: more follows the end of the first document");
  }
  return std::move(first).Finish();
}

}  // namespace

Result<Json> ParseYaml(std::string_view text) {
  // The library would take a NUL for a sign of UTF-16, and \4 for the end of the input.
  if (const size_t bad = text.find_first_of({"\0\4", 2}); bad != std::string_view::npos) {
    return Invalid("line {}: not valid YAML: a control character; save the file as UTF-8",
                   1 + std::ranges::count(text.substr(0, bad), '\n'));
  }
  std::istringstream stream(Prepare(text));
  try {
    return ParseOnlyDocument(stream);
  } catch (const Error& error) {
    return std::unexpected(error);
  } catch (const YAML::DeepRecursion& error) {
    return Fail(ErrorKind::kLimit, "line {}: nested beyond the limit of {} levels",
                error.mark.line + 1, kMaxNesting);
  } catch (const YAML::Exception& error) {
    return Invalid("line {}: not valid YAML: {}{}", error.mark.line + 1, error.msg,
                   HiddenCause(text));
  }
}

}  // namespace weir
