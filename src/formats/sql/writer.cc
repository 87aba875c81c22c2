#include "formats/sql/writer.h"

#include <algorithm>

#include "base/text.h"
#include "formats/sql/attributes.h"
#include "formats/sql/quote.h"
#include "formats/sql/table_writer.h"
#include "formats/sql/type_names.h"
#include "schema/spelling.h"

namespace weir::sql {
namespace {

bool AreComparable(const WrittenType& child, const WrittenType& parent, Dialect dialect) {
  const Type& a = *child.holds.type;
  const Type& b = *parent.holds.type;
  if (!IsKeyable(child, dialect)) return false;
  if (dialect == kPostgres && a.Is<IntegerType>() && b.Is<IntegerType>()) return true;
  const bool is_plain =
      child.holds.attributes.members().empty() && parent.holds.attributes.members().empty();
  if (!is_plain || a.Is<EnumType>() || a.Is<StructType>() || a.Is<ListType>())
    return child.text == parent.text;
  return TypeName(a) == TypeName(b);
}

class ScriptWriter {
 public:
  ScriptWriter(const Schema& schema, Dialect dialect)
      : schema_(schema),
        dialect_(dialect),
        output_(dialect, schema.format),
        names_(schema.parts.empty() ? std::vector{schema.name} : schema.parts) {}

  Result<Conversion> Write() && {
    // Tables claim their names before any type can.
    for (const std::string& name : names_)
      tables_[name].name = output_.ClaimObject(WantedName(schema_, name));
    std::vector<std::string> blocks;
    const auto write_part = [&](const Schema& part) -> Status {
      WrittenTable& table = tables_.at(part.name);
      if (table.name != WantedName(schema_, part.name))
        output_.Renamed("", part.name, JoinName(table.name));
      WEIR_RETURN_IF_ERROR(WriteTable(part.root, output_, table));
      table.losses = output_.TakeLosses();
      if (!table.text.empty()) blocks.push_back(std::move(table.text));
      return {};
    };
    WEIR_RETURN_IF_ERROR(ForEachPart(schema_, write_part));
    if (blocks.empty()) {
      return Fail(ErrorKind::kUnsupported, "it has no fields, and a table of {} needs a column",
                  output_.title());
    }
    std::string references;
    for (const std::string& name : names_) references += FinishTable(name);
    if (!references.empty()) blocks.push_back(std::move(references));
    // The first line spares the reader a guess.
    return Conversion{Format("-- Dialect: {}\n\n{}", DialectName(dialect_), Join(blocks, "\n")),
                      std::move(losses_)};
  }

 private:
  // Returns its foreign keys, and collects its losses.
  std::string FinishTable(const std::string& name) {
    WrittenTable& table = tables_.at(name);
    std::string text;
    for (const ForeignKey& key : table.foreign_keys) text += WriteForeignKey(table, key);
    std::ranges::move(output_.TakeLosses(), std::back_inserter(table.losses));
    for (Finding& loss : table.losses) {
      if (names_.size() > 1) loss.path = name + (loss.path.empty() ? "" : ".") + loss.path;
      losses_.push_back(std::move(loss));
    }
    return text;
  }

  // Why the database would refuse the key; empty if it would not.
  std::string Obstacle(const WrittenTable& table, const ForeignKey& key) const {
    if ((kSpark | kHive).Has(dialect_)) return Format("{} has no place for it", output_.title());
    const auto parent = tables_.find(key.parent);
    if (parent == tables_.end()) return "that table is not written with this one";
    if (!parent->second.keys.contains(key.parent_columns)) return "those columns are no key there";
    if (ColumnList(table, key.columns, dialect_).empty() ||
        key.columns.size() != key.parent_columns.size()) {
      return "the columns do not match";
    }
    for (size_t i = 0; i < key.columns.size(); ++i) {
      if (!AreComparable(table.columns.at(key.columns[i]).type,
                         parent->second.columns.at(key.parent_columns[i]).type, dialect_)) {
        return "the columns' types differ";
      }
    }
    return "";
  }

  std::string WriteForeignKey(const WrittenTable& table, const ForeignKey& key) {
    const std::string path = key.columns.size() == 1 ? FieldPath("", key.columns[0]) : "";
    if (const std::string obstacle = Obstacle(table, key); !obstacle.empty()) {
      output_.losses().Add("constraint", path,
                           Format("the foreign key to {} ({}) is left out: {}", key.parent,
                                  Join(key.parent_columns, ", "), obstacle));
      return "";
    }
    const WrittenTable& parent = tables_.at(key.parent);
    const std::string& column = key.parent_columns[0];
    if (JoinName(parent.name) != key.parent || parent.columns.at(column).name != column) {
      output_.losses().Add("name", path,
                           Format("the foreign key follows {} to its new name", key.parent));
    }
    return Format("ALTER TABLE {} ADD FOREIGN KEY {} REFERENCES {} {}{};\n",
                  QuoteName(table.name, dialect_), ColumnList(table, key.columns, dialect_),
                  QuoteName(parent.name, dialect_),
                  ColumnList(parent, key.parent_columns, dialect_),
                  Actions(key, path) + (dialect_ == kBigQuery ? " NOT ENFORCED" : ""));
  }

  std::string Actions(const ForeignKey& key, const std::string& path) {
    std::string text;
    for (const std::string_view event : {attribute::kOnDelete, attribute::kOnUpdate}) {
      if (key.actions[event].is_null()) continue;
      const std::string& action = key.actions[event].text();
      const bool is_held = action == "cascade" || action == "set null"
                               ? (kPostgres | kMySql).Has(dialect_)
                               : action == "set default" && dialect_ == kPostgres;
      if (is_held) {
        text += Format(" ON {} {}", ToUpper(event.substr(2)), ToUpper(action));
      } else {
        output_.losses().NoPlace("attributes", path, Format("the attribute {}", event));
      }
    }
    return text;
  }

  const Schema& schema_;
  Dialect dialect_;
  Output output_;
  std::vector<std::string> names_;
  std::unordered_map<std::string, WrittenTable> tables_;
  std::vector<Finding> losses_;
};

}  // namespace

QualifiedName WantedName(const Schema& schema, const std::string& name) {
  const bool names_types =
      std::ranges::contains(Phrases("avro|protobuf|jsonschema|openapi|graphql"), schema.format);
  return names_types ? QualifiedName{std::string(ShortName(name))} : SplitName(name);
}

Result<Conversion> Write(const Schema& schema, Dialect dialect) {
  return ScriptWriter(schema, dialect).Write();
}

}  // namespace weir::sql
