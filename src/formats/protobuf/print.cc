#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/text.h"
#include "formats/protobuf/declarations.h"
#include "formats/protobuf/syntax.h"

namespace weir::protobuf {
namespace {

enum class Syntax { kProto2, kProto3, kEdition };

// Whether proto2 can spell the field, which is in `scope`, together with its message.
bool IsInlineGroup(const Member& field, const Declaration& scope) {
  const Declaration* group = field.type.declared;
  return field.is_group && group->parent == &scope && group->name[0] >= 'A' &&
         group->name[0] <= 'Z' && ToLower(group->name) == field.name;
}

struct Needs {
  bool beyond_proto2 = false;
  bool beyond_proto3 = false;

  void Add(const Declaration& scope) {
    if (scope.is_enum) {
      (scope.is_closed ? beyond_proto3 : beyond_proto2) = true;
      return;
    }
    beyond_proto3 |= scope.attributes.Find("extension_ranges") != nullptr;
    for (const auto* fields : {&scope.members, &scope.extensions}) {
      for (const Member& field : *fields) {
        beyond_proto2 |= field.presence == Presence::kImplicit ||
                         (field.is_group && !IsInlineGroup(field, scope));
        beyond_proto3 |=
            field.presence == Presence::kRequired || field.is_group || !field.default_value.empty();
      }
    }
    for (const Declaration* child : scope.children) Add(*child);
  }
};

std::string RangeText(const Json& range, const Declaration& owner) {
  const std::string& first = range.items()[0].text();
  const std::string& last = range.items()[1].text();
  if (first == last) return first;
  const bool is_open = owner.is_enum ? last == "2147483647" : last == "536870911";
  return Format("{} to {}", first, is_open ? "max" : last);
}

class Printer {
 public:
  explicit Printer(const Declaration& file) : file_(file) {
    Needs needs;
    needs.Add(file);
    if (needs.beyond_proto3) syntax_ = needs.beyond_proto2 ? Syntax::kEdition : Syntax::kProto2;
    for (const auto part : std::views::split(file.name, '.')) {
      inner_names_.emplace(std::string_view(part), 2);
    }
    CountNames(file);
  }

  std::string Print(const std::set<std::string_view>& imports) && {
    Line(syntax_ == Syntax::kEdition  ? R"(edition = "2023";)"
         : syntax_ == Syntax::kProto2 ? R"(syntax = "proto2";)"
                                      : R"(syntax = "proto3";)");
    if (!file_.name.empty()) Paragraph().Line(Format("package {};", file_.name));
    Paragraph();
    for (const std::string_view path : imports) Line(Format("import {};", Quote(path)));
    Nested(file_);
    return std::move(text_);
  }

 private:
  void CountNames(const Declaration& scope) {
    for (const auto* fields : {&scope.members, &scope.extensions}) {
      for (const Member& field : *fields) {
        if (!field.map_key.empty()) inner_names_[PascalCase(field.name) + "Entry"] += 2;
        if (syntax_ == Syntax::kProto2 && field.is_group) groups_.insert(field.type.declared);
      }
    }
    for (const Declaration* child : scope.children) {
      ++inner_names_[child->name];
      CountNames(*child);
    }
  }

  void Definition(const Declaration& type) {
    Paragraph().Comment(type.doc);
    Block(Format("{} {}", type.is_enum ? "enum" : "message", type.name), type);
  }

  void Block(const std::string& head, const Declaration& type) {
    Open(head);
    for (const std::string& option : type.options) Line(Format("option {};", option));
    if (type.is_closed && syntax_ == Syntax::kEdition) Line("option features.enum_type = CLOSED;");
    if (type.is_enum) {
      Values(type);
    } else {
      Fields(type);
    }
    Ranges("extensions", type.attributes["extension_ranges"], type);
    Ranges("reserved", type.attributes["reserved"], type);
    for (const Json& name : type.attributes["reserved_names"].items()) {
      if (syntax_ != Syntax::kEdition) {
        Line(Format("reserved {};", Quote(name.text())));
      } else if (MakeName(name.text()) == name.text()) {
        Line(Format("reserved {};", name.text()));
      }
    }
    Nested(type);
    Close();
  }

  void Nested(const Declaration& scope) {
    for (const Declaration* child : scope.children) {
      if (!groups_.contains(child)) Definition(*child);
    }
    for (const Member& field : scope.extensions) {
      Paragraph().Open("extend " + Reference({.declared = field.extendee}, scope));
      FieldLine(field, scope);
      Close();
    }
  }

  void Values(const Declaration& type) {
    for (const Member& value : type.members) {
      Comment(value.doc);
      Line(Format("{} = {}{};", value.name, value.number, Bracketed(value.options)));
    }
  }

  void Fields(const Declaration& type) {
    std::string_view oneof;
    for (const Member& field : type.members) {
      if (field.oneof != oneof && !oneof.empty()) Close();
      if (field.oneof != oneof && !field.oneof.empty()) {
        Comment(type.attributes["oneof_docs"][field.oneof].text());
        Open("oneof " + field.oneof);
      }
      oneof = field.oneof;
      FieldLine(field, type);
    }
    if (!oneof.empty()) Close();
  }

  void FieldLine(const Member& field, const Declaration& scope) {
    const std::string tail = Format("= {}{}", field.number, Bracketed(OptionsOf(field)));
    if (field.is_group && syntax_ == Syntax::kProto2) {
      const Declaration& group = *field.type.declared;
      Comment(group.doc.empty() ? field.doc : group.doc);
      return Block(Format("{}group {} {}", LabelOf(field), group.name, tail), group);
    }
    std::string type = Reference(field.type, scope);
    if (!field.map_key.empty()) type = Format("map<{}, {}>", field.map_key, type);
    Comment(field.doc);
    Line(Format("{}{} {} {};", LabelOf(field), type, field.name, tail));
  }

  std::string_view LabelOf(const Member& field) const {
    if (!field.map_key.empty() || !field.oneof.empty()) return "";
    if (field.presence == Presence::kRepeated) return "repeated ";
    if (syntax_ == Syntax::kEdition || field.presence == Presence::kImplicit) return "";
    if (field.presence == Presence::kRequired) return "required ";
    return syntax_ == Syntax::kProto3 && field.type.is_message ? "" : "optional ";
  }

  std::vector<std::string> OptionsOf(const Member& field) const {
    std::vector<std::string> options = field.options;
    if (!field.default_value.empty()) options.push_back("default = " + field.default_value);
    if (syntax_ != Syntax::kEdition) return options;
    std::ranges::replace(options, std::string("packed = true"),
                         std::string("features.repeated_field_encoding = PACKED"));
    std::ranges::replace(options, std::string("packed = false"),
                         std::string("features.repeated_field_encoding = EXPANDED"));
    if (field.is_group) options.emplace_back("features.message_encoding = DELIMITED");
    if (field.presence == Presence::kImplicit) {
      options.emplace_back("features.field_presence = IMPLICIT");
    } else if (field.presence == Presence::kRequired) {
      options.emplace_back("features.field_presence = LEGACY_REQUIRED");
    }
    return options;
  }

  // Relative where that cannot be taken for a keyword or another type, and else from the top.
  std::string Reference(const TypeReference& type, const Declaration& from) const {
    if (type.declared == nullptr) {
      return type.name.contains('.') && inner_names_.contains("google") ? "." + type.name
                                                                        : type.name;
    }
    const Declaration* head = type.declared;
    std::string name = head->name;
    for (; !Encloses(*head->parent, from); head = head->parent) {
      name = Format("{}.{}", head->parent->name, name);
    }
    const bool is_plain = head->name[0] >= 'A' && head->name[0] <= 'Z' &&
                          (head->parent == &from || inner_names_.at(head->name) == 1);
    return is_plain ? name : "." + FullName(*type.declared);
  }

  static bool Encloses(const Declaration& outer, const Declaration& inner) {
    return &outer == &inner || (inner.parent != nullptr && Encloses(outer, *inner.parent));
  }

  static std::string Bracketed(const std::vector<std::string>& options) {
    return options.empty() ? "" : " [" + Join(options, ", ") + "]";
  }

  void Ranges(std::string_view keyword, const Json& ranges, const Declaration& owner) {
    std::vector<std::string> parts;
    for (const Json& range : ranges.items()) parts.push_back(RangeText(range, owner));
    if (!parts.empty()) Line(Format("{} {};", keyword, Join(parts, ", ")));
  }

  void Comment(std::string_view doc) {
    for (const auto line : std::views::split(doc, '\n')) {
      Line((line.empty() ? "//" : "// ") + std::string(std::string_view(line)));
    }
  }

  void Open(const std::string& head) {
    Line(head + " {");
    ++depth_;
  }

  void Close() {
    --depth_;
    starts_paragraph_ = false;
    Line("}");
  }

  Printer& Paragraph() {
    starts_paragraph_ = !just_opened_;
    return *this;
  }

  void Line(std::string_view line) {
    if (std::exchange(starts_paragraph_, false)) text_ += '\n';
    text_.append(2 * depth_, ' ').append(line).append("\n");
    just_opened_ = line.ends_with('{');
  }

  const Declaration& file_;
  Syntax syntax_ = Syntax::kProto3;
  std::unordered_map<std::string, int> inner_names_;  // how many scopes go by each
  std::unordered_set<const Declaration*> groups_;     // printed with their field
  std::string text_;
  size_t depth_ = 0;
  bool starts_paragraph_ = false;
  bool just_opened_ = false;
};

}  // namespace

std::string FullName(const Declaration& declaration) {
  const std::string scope = declaration.parent != nullptr ? FullName(*declaration.parent) : "";
  return scope.empty() ? declaration.name : scope + "." + declaration.name;
}

std::string Print(const Declaration& file, const std::set<std::string_view>& imports) {
  return Printer(file).Print(imports);
}

}  // namespace weir::protobuf
