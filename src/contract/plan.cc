// Binding has two passes: the first pairs properties with columns, the second places their rules.
#include "contract/plan.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "contract/pairing.h"
#include "contract/references.h"
#include "contract/type_fit.h"

namespace weir {
namespace {

Encoding EncodingOf(const Type& type) {
  if (IsText(type) || IsBinary(type)) return Encoding::kBytes;
  if (type.Is<FloatType>()) return Encoding::kReal;
  if (type.Is<DecimalType>()) return Encoding::kDecimal;
  if (const auto* integer = type.As<IntegerType>()) {
    return integer->bits == 64 && !integer->is_signed ? Encoding::kDecimal : Encoding::kInteger;
  }
  if (type.Is<BooleanType>() || type.Is<DateType>() || type.Is<TimeType>() ||
      type.Is<TimestampType>()) {
    return Encoding::kInteger;
  }
  if (type.Is<ListType>() || type.Is<MapType>() || type.Is<StructType>()) return Encoding::kSize;
  return Encoding::kPresence;
}

std::string ReplaceAll(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

// `column` is null for a rule of the object.
Result<std::string> FillPlaceholders(std::string sql, const Pair* column) {
  sql = ReplaceAll(ReplaceAll(sql, "${object}", "{object}"), "${property}", "{property}");
  if (!sql.contains("{property}")) return sql;
  if (column == nullptr) return Invalid("{{property}} has no meaning in a rule of an object");
  std::vector<std::string> names;
  for (const Step& step : column->path) {
    if (step.kind != Step::Kind::kField) {
      return Invalid("{{property}} cannot reach into a list or a map; move the rule to that");
    }
    names.push_back("`" + ReplaceAll(step.field, "`", "``") + "`");
  }
  return ReplaceAll(sql, "{property}", Join(names, "."));
}

bool IsMasked(const Property* property) {
  return property != nullptr && property->protection &&
         property->protection->method == Method::kMask;
}

class Planner {
 public:
  Planner(const Contract& contract, const Property& object, const std::vector<Pair>& pairs,
          Plan& plan)
      : references_(contract), object_(object), pairs_(pairs), plan_(plan) {
    for (const Pair& pair : pairs) pair_of_[pair.property] = &pair;
  }

  Status Run() {
    for (const Pair& pair : pairs_) {
      first_column_ = plan_.columns.size();
      if (pair.property->protection) ColumnFor(pair, CanBeProtected{});
      for (Rule& rule : RulesOf(pair)) WEIR_RETURN_IF_ERROR(Add(std::move(rule), &pair));
    }
    AddPrimaryKey();
    for (const Rule& rule : object_.rules) WEIR_RETURN_IF_ERROR(Add(rule, nullptr));
    return {};
  }

 private:
  // The property's own, and those that follow from its column's type.
  std::vector<Rule> RulesOf(const Pair& pair) const {
    const Property& property = *pair.property;
    std::vector<Rule> rules = property.rules;
    if (IsBinary(*pair.type) && property.type.format == "byte") {
      // Base64 is how text holds bytes; a binary column holds them as they are.
      std::erase_if(rules, [](const Rule& r) { return std::holds_alternative<HasFormat>(r.test); });
    }
    const auto add = [&](std::string name, Action action, ValueTest test) {
      rules.push_back({std::move(name), property.line, action, RuleKind::kRow, std::move(test)});
    };
    if (property.type.is_temporal() && IsText(*pair.type))
      add("format", property.on_fail, IsTime{});
    if (auto range = FormatRange(property.type, *pair.type))
      add("format", property.on_fail, *range);
    if (IsMasked(&property) ||
        (property.protection && property.protection->method == Method::kFf1)) {
      // A value that cannot be protected is never written.
      const Action action = property.on_fail != Action::kWarn ? property.on_fail : plan_.on_fail;
      add("protect", action != Action::kWarn ? action : Action::kReject, CanBeProtected{});
    }
    return rules;
  }

  // The index of the column that `test` reads, which is added or widened as needed.
  size_t ColumnFor(const Pair& pair, const ValueTest& test) {
    const bool repeats = std::holds_alternative<UniqueItems>(test);
    auto column = std::ranges::find_if(
        plan_.columns.begin() + static_cast<ptrdiff_t>(first_column_), plan_.columns.end(),
        [&](const PlannedColumn& c) { return (c.encoding == Encoding::kRepeats) == repeats; });
    if (column == plan_.columns.end()) {
      column = plan_.columns.insert(column, {pair.name, pair.path, Encoding::kPresence, pair.type,
                                             pair.property->type, pair.property->protection});
    }
    const auto* missing = std::get_if<NotMissing>(&test);
    if (!std::holds_alternative<NotNull>(test) && (!missing || !missing->values.empty())) {
      column->encoding = repeats ? Encoding::kRepeats : EncodingOf(*pair.type);
    }
    return column - plan_.columns.begin();
  }

  // `owner` is null for a rule of the object.
  Status Add(Rule source, const Pair* owner) {
    PlannedRule rule{std::move(source)};
    if (owner != nullptr) rule.column = owner->name;
    const Result<bool> placed = Place(rule, owner);
    if (!placed) return CannotRun(rule, rule.column, placed.error().message);
    if (!*placed) return {};
    const bool blames_rows = rule.kind == RuleKind::kRow || rule.kind == RuleKind::kUnique ||
                             rule.kind == RuleKind::kForeignKey ||
                             rule.kind == RuleKind::kPredicate;
    if (!blames_rows && rule.action == Action::kQuarantine) rule.action = Action::kReject;
    plan_.rules.push_back(std::move(rule));
    return {};
  }

  // False if the rule is about a column that the table lacks.
  Result<bool> Place(PlannedRule& rule, const Pair* owner) {
    if (!rule.obstacle.empty()) return Invalid("{}", rule.obstacle);
    switch (rule.kind) {
      case RuleKind::kRow:
      case RuleKind::kTally:
        rule.input = ColumnFor(*owner, rule.test);
        return true;
      case RuleKind::kForeignKey:
        WEIR_RETURN_IF_ERROR(FindParent(rule));
        [[fallthrough]];
      case RuleKind::kUnique:
      case RuleKind::kDuplicates:
        return FindPaths(rule, owner);
      case RuleKind::kPredicate:
      case RuleKind::kQuery: {
        WEIR_ASSIGN_OR_RETURN(rule.sql, FillPlaceholders(rule.sql, owner));
        return true;
      }
      case RuleKind::kRowCount:
        return true;
    }
    std::unreachable();
  }

  Result<bool> FindPaths(PlannedRule& rule, const Pair* owner) {
    std::vector<const Pair*> columns;
    if (owner != nullptr) columns.push_back(owner);
    for (const std::string& reference : rule.properties) {
      WEIR_ASSIGN_OR_RETURN(const Property* property, references_.FindProperty(object_, reference));
      const auto found = pair_of_.find(property);
      columns.push_back(found == pair_of_.end() ? nullptr : found->second);
    }
    if (std::ranges::contains(columns, nullptr)) return false;
    for (const Pair* column : columns) {
      if (column->type->Is<MapType>() || column->type->Is<VariantType>()) {
        return Invalid("maps and variants cannot be compared");
      }
      if (rule.kind == RuleKind::kForeignKey && IsMasked(column->property)) return MaskedKey();
    }
    SetColumns(rule, columns);
    return true;
  }

  Status FindParent(PlannedRule& rule) {
    for (const std::string& reference : rule.targets) {
      WEIR_ASSIGN_OR_RETURN(Target target, references_.FindTarget(reference));
      if (IsMasked(target.property)) return MaskedKey();
      if (!rule.parent.empty() && !EqualsIgnoringCase(rule.parent, target.table)) {
        return Invalid("it points to two tables, {} and {}", rule.parent, target.table);
      }
      rule.parent = std::move(target.table);
      rule.parent_columns.push_back(std::move(target.column));
    }
    return {};
  }

  void AddPrimaryKey() {
    std::vector<const Pair*> columns;
    for (const Pair& pair : pairs_) {
      if (pair.property->key_position) columns.push_back(&pair);
    }
    if (columns.empty()) return;
    std::ranges::stable_sort(columns, {}, [](const Pair* p) { return p->property->key_position; });
    PlannedRule rule{{"primaryKey", columns[0]->property->line, Action::kWarn, RuleKind::kUnique}};
    for (const Pair* column : columns)
      rule.action = std::max(rule.action, column->property->on_fail);
    SetColumns(rule, columns);
    plan_.rules.push_back(std::move(rule));
  }

  static void SetColumns(PlannedRule& rule, const std::vector<const Pair*>& columns) {
    std::vector<std::string> names;
    for (const Pair* column : columns) {
      names.push_back(column->name);
      rule.paths.push_back(column->path);
    }
    rule.column = Join(names, ", ");
  }

  static std::unexpected<Error> MaskedKey() {
    return Invalid("mask is refused in a foreign key: it makes different values equal");
  }

  References references_;
  const Property& object_;
  const std::vector<Pair>& pairs_;
  Plan& plan_;
  std::map<const Property*, const Pair*> pair_of_;
  size_t first_column_ = 0;  // of the pair whose rules are being placed
};

}  // namespace

std::vector<std::string> Plan::Keys() const {
  std::vector<std::string> keys;
  for (const PlannedColumn& column : columns) {
    const std::string key = column.protection ? column.protection->key : "";
    if (!key.empty() && !std::ranges::contains(keys, key)) keys.push_back(key);
  }
  return keys;
}

bool Plan::NeedsSealKey() const {
  return std::ranges::any_of(columns, [](const auto& c) { return c.protection.has_value(); }) &&
         (on_fail == Action::kQuarantine ||
          std::ranges::contains(rules, Action::kQuarantine, &PlannedRule::action));
}

Result<Plan> Bind(const Contract& contract, std::string_view object, const Schema& table) {
  WEIR_ASSIGN_OR_RETURN(const Property* found, FindObject(contract, object));
  Pairing pairing = PairWithColumns(*found, table, contract.has_timestamps);
  Plan plan{.id = contract.id,
            .version = contract.version,
            .object = found->name,
            .on_fail = found->on_fail,
            .max_failed = found->max_failed,
            .mismatches = std::move(pairing.mismatches),
            .absent = std::move(pairing.absent)};
  WEIR_RETURN_IF_ERROR(Planner(contract, *found, pairing.pairs, plan).Run());
  return plan;
}

}  // namespace weir
