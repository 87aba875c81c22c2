// A contract on its own, and against its table.
#include "policy/contracts/judge.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "contract/pairing.h"
#include "contract/plan.h"
#include "contract/type_fit.h"
#include "guard/check.h"
#include "policy/contracts/places.h"
#include "policy/contracts/rules.h"
#include "policy/contracts/token_fit.h"
#include "schema/walk.h"

namespace weir::policy {
namespace {

using enum ContractRule;

// `weir.contract` may name any contract, so this is a convention: the id is the table's name, or
// says where the tables are.
std::string TableOf(const Contract& contract, const Property& object) {
  const std::string& name = object.physical_name;
  const std::string& id = contract.id;
  if (name.contains('.')) return name;
  const size_t last = id.rfind('.') + 1;
  if (EqualsIgnoringCase(id.substr(last), name)) return id;
  if (std::ranges::count(id, '.') != 2) return name;
  return contract.objects.size() == 1 && name == object.name ? id : id.substr(0, last) + name;
}

Objection Unrunnable(const Rule& rule, std::string_view column, std::string_view why) {
  return Raise(kRuleCannotRun, rule.line, column,
               Format("The rule '{}' cannot be run: {}. Every write is refused until it is mended "
                      "or removed.",
                      rule.name, why));
}

// Rules that no column could make runnable.
void JudgeRules(const Place& place, std::vector<Objection>& objections) {
  static const PlannedColumn kText{.encoding = Encoding::kBytes, .type = MakeType(StringType{})};
  for (const Rule& rule : place.property->rules) {
    const auto* valid = std::get_if<IsValid>(&rule.test);
    if (!rule.obstacle.empty()) {
      objections.push_back(Unrunnable(rule, place.path, rule.obstacle));
    } else if (valid != nullptr && valid->pattern) {
      const Result<Check> check = CompileCheck(rule.test, kText);
      if (!check) objections.push_back(Unrunnable(rule, place.path, check.error().message));
    }
  }
}

void JudgeBinding(const Contract& contract, const Property& object, const Schema& table,
                  std::vector<Objection>& objections) {
  const Result<Plan> plan = Bind(contract, contract.objects.size() == 1 ? "" : object.name, table);
  if (!plan) {
    // Binding stops at the first such rule, and the gate should name them all.
    const size_t before = objections.size();
    for (const Place& place : PlacesOf(object)) JudgeRules(place, objections);
    if (objections.size() > before) return;
    objections.push_back(Raise(kRuleCannotRun, object.line, "",
                               Format("Every write is refused: {}.", plan.error().message)));
    return;
  }
  for (const PlannedRule& rule : plan->rules) {
    if (rule.kind != RuleKind::kRow && rule.kind != RuleKind::kTally) continue;
    const Result<Check> check = CompileCheck(rule.test, plan->columns[rule.input]);
    if (!check) objections.push_back(Unrunnable(rule, rule.column, check.error().message));
  }
}

bool HoldsText(const Property& property, bool has_timestamps) {
  return !Misfit(property, Type{StringType{}}, {}, has_timestamps);
}

}  // namespace

Result<ContractFile> ReadContractFile(std::string_view bytes) {
  ContractFile file;
  WEIR_ASSIGN_OR_RETURN(file.contract, ReadContract(bytes));
  file.id = file.contract.id;
  for (const Property& object : file.contract.objects) {
    file.objects.push_back({object.name, TableOf(file.contract, object), object.line});
  }
  return file;
}

std::vector<Objection> JudgeContract(const ContractFile& file) {
  std::vector<Objection> objections;
  for (const Property& object : file.contract.objects) {
    for (const Place& place : PlacesOf(object)) {
      JudgeRules(place, objections);
      const Property& property = *place.property;
      if (!property.protection) continue;
      if (!HoldsText(property, file.contract.has_timestamps)) {
        objections.push_back(Raise(kTokenDoesNotFit, property.line, place.path,
                                   "Tokens are strings, but the contract gives this property "
                                   "another type. Make it a string."));
      } else if (auto objection = JudgeTokens(place, DeclaredWidth(property))) {
        objections.push_back(*std::move(objection));
      }
    }
  }
  return objections;
}

std::vector<Objection> JudgeContractFit(const ContractFile& file, std::string_view object,
                                        const Schema& table) {
  const Result<const Property*> found = FindObject(file.contract, object);
  if (!found)
    return {
        Raise(kTableMismatch, 0, "", Format("No table can use it: {}.", found.error().message))};
  const FlatSchema flat = Flatten(table);
  std::map<std::string, const FlatField*> columns;
  for (const FlatField& column : flat.fields) columns.emplace(ToLower(column.path), &column);

  std::vector<Objection> objections;
  std::map<std::string, int> lines;
  std::set<std::string> too_narrow;
  for (const Place& place : PlacesOf(**found)) {
    const std::string path = ToLower(place.path);
    lines.emplace(path, place.property->line);
    const auto column = columns.find(path);
    if (!place.property->protection || column == columns.end()) continue;
    const Field* field = column->second->field;
    if (field == nullptr || !field->type->Is<StringType>()) continue;
    if (auto objection = JudgeTokens(place, field->constraints.max_length)) {
      objections.push_back(*std::move(objection));
      if (HoldsText(*place.property, file.contract.has_timestamps)) too_narrow.insert(path);
    }
  }

  const Pairing pairing = PairWithColumns(**found, table, file.contract.has_timestamps);
  for (const Finding& mismatch : pairing.mismatches) {
    const std::string path = ToLower(mismatch.path);
    if (too_narrow.contains(path)) continue;
    objections.push_back(Raise(
        kTableMismatch, lines.contains(path) ? lines[path] : (*found)->line, mismatch.path,
        Format(
            "The contract {} does not fit its table: {}. Every write is refused until one of the "
            "two is changed.",
            file.id, mismatch.detail)));
  }

  JudgeBinding(file.contract, **found, table, objections);
  return objections;
}

std::vector<std::string> ProtectedPaths(const ContractFile& file, std::string_view object) {
  std::vector<std::string> paths;
  const Result<const Property*> found = FindObject(file.contract, object);
  if (!found) return paths;
  for (Place& place : PlacesOf(**found)) {
    if (place.property->protection) paths.push_back(std::move(place.path));
  }
  return paths;
}

}  // namespace weir::policy
