#include "formats/sql/output.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "formats/common/table_fit.h"
#include "formats/sql/quote.h"
#include "formats/sql/type_names.h"
#include "schema/spelling.h"

namespace weir::sql {
namespace {

// Whether PostgreSQL would find a type of its own before one of this name.
bool ShadowsBuiltIn(const std::string& name) {
  return IsTypeName(ToLower(name)) || name.starts_with("pg_") || name.starts_with("reg") ||
         name.starts_with("any") || name.starts_with('_') ||
         std::ranges::contains(Phrases("interval|record|trigger|unknown|internal|cstring|aclitem|"
                                       "refcursor|event_trigger|int2vector|oidvector"),
                               name);
}

}  // namespace

Output::Output(Dialect dialect, std::string_view format)
    : dialect_(dialect),
      source_(DialectOf(format)),
      losses_(title()),
      objects_(kIgnoringCase.Has(dialect)) {}

std::string_view Output::title() const {
  constexpr std::array kTitles = {"PostgreSQL", "MySQL",    "Spark SQL", "Hive",
                                  "Snowflake",  "BigQuery", "Redshift"};
  return kTitles.at(static_cast<size_t>(dialect_));
}

std::vector<Finding> Output::TakeLosses() { return std::exchange(losses_, Losses(title())).Take(); }

void Output::Prepare(std::string statement) {
  if (prepared_.insert(statement).second) preparations_.push_back(std::move(statement));
}

void Output::PrepareSchema(const QualifiedName& object) {
  const QualifiedName schema(object.begin(), object.end() - 1);
  const bool is_built_in =
      (kPostgres | kRedshift).Has(dialect_) && schema == QualifiedName{"public"};
  if (schema.empty() || is_built_in) return;
  if (dialect_ == kSnowflake && schema.size() > 1) {
    Prepare(Format("CREATE DATABASE IF NOT EXISTS {};", QuoteName(schema[0], dialect_)));
  }
  Prepare(Format("CREATE SCHEMA IF NOT EXISTS {};", QuoteName(schema, dialect_)));
}

QualifiedName Output::ClaimObject(QualifiedName wanted) {
  // A script cannot create a project or a catalog, so another database's name is not taken for one.
  const bool has_three = dialect_ == kSnowflake ||
                         ((kSpark | kBigQuery).Has(dialect_) && (is_own() || !is_from_sql()));
  wanted.erase(wanted.begin(),
               wanted.end() - std::min<ptrdiff_t>(std::ssize(wanted), has_three ? 3 : 2));
  std::string scope;
  for (std::string& part : std::span(wanted).first(wanted.size() - 1)) {
    part = LegalName(part, NameRole::kSchema, dialect_);
    scope += part + '\0';
  }
  if (scope.empty() && dialect_ == kPostgres) scope = std::string("public") + '\0';
  wanted.back() = ClaimName(wanted.back(), NameRole::kTable, dialect_, objects_, scope);
  return wanted;
}

QualifiedName Output::DefineType(QualifiedName wanted, const std::string& definition) {
  const auto [entry, is_new] = types_.try_emplace(JoinName(wanted) + '\0' + definition);
  if (is_new) {
    if (wanted.size() == 1 && ShadowsBuiltIn(wanted[0])) wanted[0].insert(0, "t_");
    entry->second = ClaimObject(std::move(wanted));
    PrepareSchema(entry->second);
    Prepare(Format("CREATE TYPE {} AS {};", QuoteName(entry->second, dialect_), definition));
  }
  return entry->second;
}

Status Output::CountFields(size_t count) {
  fields_ += count;
  if (fields_ <= kMaxFields) return {};
  return Fail(ErrorKind::kLimit, "as tables it has more fields than the limit of {}", kMaxFields);
}

Result<std::vector<std::string>> Output::NameFields(std::span<const Field> fields, NameRole role,
                                                    const std::string& path) {
  WEIR_RETURN_IF_ERROR(CountFields(fields.size()));
  std::vector<std::string> names = LegalNames(fields, role, dialect_);
  for (size_t i = 0; i < fields.size(); ++i) {
    if (kept_names_.contains(fields[i].name)) names[i] = fields[i].name;
    if (names[i] != fields[i].name)
      Renamed(FieldPath(path, fields[i].name), fields[i].name, names[i]);
    if (const Json& original = fields[i].attributes[kOriginalNameKey]; original.is_string()) {
      Prepare(Format("-- {} was {}", ToJson(names[i]), ToJson(original)));
    }
  }
  return names;
}

void Output::Renamed(const std::string& path, std::string_view original, std::string_view written) {
  losses_.Add("name", path,
              Format("{} cannot have this name here; written as {}", title(), written));
  // JSON's quotes keep a line end in a name from ending the comment.
  Prepare(Format("-- {} was {}", ToJson(written), ToJson(original)));
}

std::string Output::Comment(const std::string& path, std::string doc, size_t limit) {
  if (std::erase(doc, '\0') > 0) losses_.NoPlace("doc", path, "a NUL in a comment");
  const std::string_view kept = Shortened(doc, limit);
  if (kept.size() < doc.size()) {
    losses_.NoPlace("doc", path, Format("more than {} characters of a comment", limit));
  }
  return QuoteString(kept, dialect_);
}

std::string Output::InlineComment(const std::string& path, const std::string& doc) {
  if (doc.empty() || (kPostgres | kRedshift).Has(dialect_)) return "";
  const size_t limit = dialect_ == kHive                    ? 256
                       : (kMySql | kBigQuery).Has(dialect_) ? 1024
                                                            : SIZE_MAX;
  const std::string text = Comment(path, doc, limit);
  return dialect_ == kBigQuery ? Format(" OPTIONS(description = {})", text) : " COMMENT " + text;
}

std::string Output::DocOf(const Field& field, const std::string& path) {
  const Type& type = *field.type;
  const bool type_keeps_doc =
      dialect_ == kPostgres && !path.empty() && (type.Is<EnumType>() || type.Is<StructType>());
  if (type_keeps_doc || type.doc.empty() || type.doc == field.doc) return field.doc;
  if (field.doc.empty()) return type.doc;
  losses_.NoPlace("doc", path, "the type's doc beside the field's");
  return field.doc;
}

std::string Output::Tags(const std::string& path, const std::vector<std::string>& tags) {
  constexpr size_t kLongestValue = 256;
  std::vector<std::string> written;
  std::vector<std::string> lost;
  UniqueNames taken;
  for (const std::string& tag : tags) {
    const size_t sign = std::min(tag.find('='), tag.size());
    const QualifiedName name = SplitName(tag.substr(0, sign));
    const std::string value = tag.substr(std::min(sign + 1, tag.size()));
    const auto is_legal = [this](const std::string& part) {
      return LegalName(part, NameRole::kTable, dialect_) == part;
    };
    if (dialect_ != kSnowflake || name.size() > 3 || !std::ranges::all_of(name, is_legal) ||
        value.size() > kLongestValue || value.contains('\0') || !taken.Reserve(JoinName(name))) {
      lost.push_back(tag);
      continue;
    }
    PrepareSchema(name);
    Prepare(Format("CREATE TAG IF NOT EXISTS {};", QuoteName(name, dialect_)));
    written.push_back(Format("{} = {}", QuoteName(name, dialect_), QuoteString(value, dialect_)));
  }
  if (!lost.empty()) losses_.NoPlace("tags", path, "the tags " + Join(lost, ", "));
  return written.empty() ? "" : Format(" WITH TAG ({})", Join(written, ", "));
}

void Output::ReportLabels(const Field& field, const std::string& path,
                          std::span<const std::string_view> held) {
  if (field.id) losses_.NoPlace("id", path, Format("the field id {}", *field.id));
  std::vector<std::string> aliases = field.aliases;
  aliases.insert(aliases.end(), field.type->aliases.begin(), field.type->aliases.end());
  if (!aliases.empty()) losses_.NoPlace("aliases", path, "the aliases " + Join(aliases, ", "));
  Json lost = Json::Object();
  for (const Json* attributes : {&field.attributes, &field.type->attributes}) {
    for (const auto& [key, value] : attributes->members()) {
      if (key == kOriginalNameKey && attributes == &field.attributes && !field.name.empty())
        continue;
      if (!std::ranges::contains(held, key)) lost.Add(key, Json());
    }
  }
  losses_.Attributes(path, lost);
}

}  // namespace weir::sql
