#include "migrate/converter.h"

#include "base/text.h"
#include "formats/sql/quote.h"
#include "migrate/constants.h"

namespace weir::migrate {
namespace {

using sql::Nest;
using sql::WrittenField;
using sql::WrittenType;

class Converter {
 public:
  explicit Converter(const Phrasebook& book) : book_(book), dialect_(book.dialect) {}

  std::optional<std::string> Run(const Change& change, const std::string& source) && {
    std::string text = Convert(change, source);
    if (!is_possible_) return std::nullopt;
    return text;
  }

 private:
  template <typename... Args>
  std::string Say(std::string_view pattern, const Args&... args) {
    is_possible_ &= !pattern.empty();
    return Fill(pattern, args...);
  }

  // A JSON string is a Python one.
  std::string Text(const std::string& text) const {
    return book_.is_python ? ToJson(text) : sql::QuoteString(text, dialect_);
  }

  std::string TypeOf(const WrittenType& type) const {
    const std::string text = CastType(type, dialect_);
    return book_.is_python ? ToJson(text) : text;
  }

  std::string Default(const WrittenField& field) {
    const Json* value = DefaultOf(field);
    if (value == nullptr) return Say(book_.null, TypeOf(field.type));
    const std::optional<std::string> text = Constant(*value, field, dialect_);
    is_possible_ &= text.has_value();
    return book_.is_python ? Format("F.expr({})", ToJson(text.value_or(""))) : text.value_or("");
  }

  std::string Convert(const Change& change, const std::string& source) {
    if (change.before == nullptr) return Default(*change.after);
    ++depth_;
    std::string value = change.fit == Fit::kSame ? source : Reshape(change, source);
    if (change.fills_nulls()) value = Say(book_.coalesce, value, Default(*change.after));
    --depth_;
    return value;
  }

  std::string Reshape(const Change& change, const std::string& source) {
    switch (change.after->type.nest) {
      case Nest::kNone:
        return Scalar(change, source);
      case Nest::kStruct:
        return Say(book_.unless_null, source, Record(change, source));
      case Nest::kList:
        return List(change, source);
      case Nest::kMap:
        return Each(book_.each_value, book_.value, change.inner[1],
                    Each(book_.each_key, book_.key, change.inner[0], source, change), change);
    }
    std::unreachable();
  }

  std::string Record(const Change& change, const std::string& source) {
    constexpr size_t kLongestLine = 60;
    const auto with_name = [&](std::string_view pattern, const std::string& value,
                               const WrittenField& member) {
      return Say(pattern, value, sql::QuoteName(member.name, dialect_), Text(member.name));
    };
    std::vector<std::string> items;
    for (const Change& inner : change.inner) {
      if (inner.after == nullptr) continue;
      const bool is_member = inner.before != nullptr && inner.before != change.before;
      const std::string from = is_member ? with_name(book_.member, source, *inner.before) : source;
      items.push_back(with_name(book_.item, Convert(inner, from), *inner.after));
    }
    std::string list = Join(items, ", ");
    if (list.size() > kLongestLine) {
      const std::string line = "\n" + std::string((book_.is_python ? 8 : 2) + 2 * depth_, ' ');
      list = line + Join(items, "," + line);
    }
    return Say(book_.record, list, TypeOf(change.after->type));
  }

  std::string List(const Change& change, const std::string& source) {
    if (dialect_ != sql::kPostgres) {
      return Each(book_.each_element, book_.element, change.inner[0], source, change);
    }
    // Any array of PostgreSQL may have several dimensions, which only a cast keeps.
    const Change* leaf = &change.inner[0];
    while (leaf->after->type.nest == Nest::kList) leaf = &leaf->inner[0];
    const std::string& type = change.after->type.text;
    if (leaf->after->type.nest == Nest::kNone) {
      const std::string probe = Convert(*leaf, "x");
      const std::string to = TypeOf(leaf->after->type);
      if (probe == "x" || probe == Fill(book_.cast, "x", to)) return Say(book_.cast, source, type);
      if (probe == Fill(book_.cast, AsText("x"), to)) {
        return Say(book_.cast, Say(book_.cast, source, "text[]"), type);
      }
    }
    is_possible_ &= leaf == &change.inner[0];
    return Each(book_.each_element, book_.element, change.inner[0], source, change);
  }

  std::string Each(std::string_view loop, std::string_view variable, const Change& inner,
                   const std::string& source, const Change& outer) {
    const std::string name = Fill(variable, depth_);
    const std::string body = Convert(inner, name);
    return body == name ? source : Say(loop, source, depth_, body, TypeOf(outer.after->type));
  }

  std::string AsText(const std::string& value) const { return Fill(book_.cast, value, "text"); }

  std::string WithFallback(const Change& change, const std::string& value) {
    const auto* symbols = change.after->field->type->As<EnumType>();
    if (change.lost_symbols.empty() || !symbols->fallback) return value;
    std::vector<std::string> lost;
    lost.reserve(change.lost_symbols.size());
    for (const std::string& symbol : change.lost_symbols) lost.push_back(Text(symbol));
    return Say(book_.replace, value, Join(lost, ", "), Text(*symbols->fallback));
  }

  // The pattern for what a cast would refuse or get wrong; empty if a cast does it.
  std::string_view SpecialCast(const Change& change) const {
    using enum Family;
    const Family from = FamilyOf(change.before->type);
    const Family to = FamilyOf(change.after->type);
    if (to == kJson && change.before->type.nest != Nest::kNone) return book_.nested_to_json;
    if (to == kJson && from != kJson) {
      const bool parses = from == kText && !change.after->field->type->Is<UnionType>();
      return parses ? book_.parse_json : book_.scalar_to_json;
    }
    if (from == kNumber && to == kMoment) return FromCount(change, book_);
    if (from == kJson && to == kText) return book_.print_json;
    if (from == kText && to == kBytes) return book_.encode;
    if (from == kBytes && to == kText) return book_.decode;
    if (dialect_ != sql::kPostgres) return "";
    if (from == kBoolean && to == kNumber) return "CAST({0} AS integer)";
    return from == kNumber && to == kBoolean ? "({0} <> 0)" : "";
  }

  std::string Scalar(const Change& change, std::string value) {
    const WrittenType& from = change.before->type;
    const WrittenType& to = change.after->type;
    const auto is_plain_text = [](const WrittenType& type) {
      return type.holds.type->Is<StringType>() && Flavor(type).empty();
    };
    // PostgreSQL casts an enum to and from nothing but text.
    const bool needs_text = dialect_ == sql::kPostgres && from.holds.type->Is<EnumType>();
    if (needs_text) value = AsText(value);
    value = WithFallback(change, value);
    if (is_plain_text(to) && (needs_text || is_plain_text(from))) return value;
    const std::string_view special = SpecialCast(change);
    if (!special.empty()) value = Say(special, value);
    if (!special.empty() && dialect_ != sql::kPostgres) return value;
    if (dialect_ == sql::kPostgres && to.holds.type->Is<EnumType>() &&
        FamilyOf(from) != Family::kText) {
      value = AsText(value);
    }
    return Say(book_.cast, value, TypeOf(to));
  }

  const Phrasebook& book_;
  sql::Dialect dialect_;
  size_t depth_ = 0;
  bool is_possible_ = true;
};

}  // namespace

std::optional<std::string> ConvertColumn(const Change& change, std::string_view column,
                                         const Phrasebook& book) {
  const std::string name = sql::QuoteName(column, book.dialect);
  return ConvertValue(change, Fill(book.column, book.is_python ? ToJson(name) : name), book);
}

std::optional<std::string> ConvertValue(const Change& change, const std::string& source,
                                        const Phrasebook& book) {
  return Converter(book).Run(change, source);
}

}  // namespace weir::migrate
