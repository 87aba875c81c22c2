// Two versions of a contract. Properties are paired by their columns' paths, or else by their ids.
#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.h"
#include "policy/contracts/judge.h"
#include "policy/contracts/places.h"
#include "policy/contracts/rules.h"
#include "policy/contracts/strictness.h"

namespace weir::policy {
namespace {

using enum ContractRule;

// An earlier rule that asked for all that `rule` does; if there is a choice, one with its action.
// The search starts at its own position in the family, and is bounded.
const Rule* FindCover(const Rule& rule, const std::vector<const Rule*>& relatives, size_t position,
                      const DeclaredType& type) {
  constexpr size_t kMostTried = 32;
  const Rule* cover = nullptr;
  for (size_t i = 0; i < std::min(relatives.size(), kMostTried); ++i) {
    const Rule* other = relatives[(position + i) % relatives.size()];
    if (!Implies(*other, rule, type)) continue;
    if (other->action == rule.action) return other;
    if (cover == nullptr) cover = other;
  }
  return cover;
}

std::string_view NameOf(Action action) { return kActionNames[std::to_underlying(action)]; }

std::string Consequence(Action action) {
  if (action == Action::kReject) return "a write that breaks it is rejected";
  return action == Action::kQuarantine ? "rows that break it are quarantined"
                                       : "rows that break it are written, with a warning";
}

std::string TypeOf(const Property& property) {
  const DeclaredType& type = property.type;
  if (!type.logical) return type.physical.empty() ? "any" : ToLower(type.physical);
  std::string text(kLogicalTypeNames[std::to_underlying(*type.logical)]);
  // A string's format is a rule.
  if (type.logical != LogicalType::kString && !type.format.empty())
    text += ", format " + type.format;
  if (type.precision) text += Format(", precision {}", *type.precision);
  if (type.scale) text += Format(", scale {}", *type.scale);
  if (type.has_zone) text += Format(", timezone {}", *type.has_zone);
  return text;
}

// What gives other tokens. A tweak is not quoted: some treat it as a secret.
std::vector<std::string> Differences(const Protection& before, const Protection& after) {
  if (before.method != after.method) {
    return {Format("method from {} to {}", MethodName(before.method), MethodName(after.method))};
  }
  std::vector<std::string> differences;
  if (KeyVariable(before.key) != KeyVariable(after.key)) {
    differences.push_back(Format("key from {} to {}", before.key, after.key));
  }
  const Json old_options = TokenOptions(before);
  const Json new_options = TokenOptions(after);
  for (const auto& [option, value] : new_options.members()) {
    if (value == old_options[option]) continue;
    differences.push_back(value.is_number() ? Format("{} from {} to {}", option,
                                                     old_options[option].text(), value.text())
                                            : option);
  }
  return differences;
}

Objection Unprotected(const Place& before, int line) {
  return Raise(kProtectionRemoved, line, before.path,
               Format("It was protected with {}, and no longer is. Writes are refused until WEIR "
                      "ADOPT rewrites the table, and the column would then hold clear values.",
                      MethodName(before.property->protection->method)));
}

class ObjectChange {
 public:
  ObjectChange(const Property& before, const Property& after, std::vector<Objection>& objections)
      : before_(PlacesOf(before)), after_(PlacesOf(after)), objections_(objections) {}

  void Judge() {
    Pair();
    for (const Place& place : after_) {
      if (const Property* old = Old(place.property)) {
        JudgeKept(*old, place);
      } else if (const Property* old_parent = Old(place.parent)) {
        JudgeNew(*old_parent, place);
      }
    }
    for (const Place& place : before_) {
      if (place.property->protection && !kept_.contains(place.property)) {
        objections_.push_back(Unprotected(place, 0));
      }
    }
    JudgePrimaryKey();
    JudgeMaxFailed();
  }

 private:
  void Pair() {
    for (const bool by_id : {false, true}) {
      const auto key = [by_id](const Place& p) { return by_id ? p.property->id : ToLower(p.path); };
      std::map<std::string, const Place*> free;
      for (const Place& place : before_) {
        if (!kept_.contains(place.property)) free.emplace(key(place), &place);
      }
      if (by_id) free.erase("");
      for (const Place& place : after_) {
        if (old_.contains(place.property)) continue;
        const auto found = free.extract(key(place));
        // An id follows a rename, not a move: the old column could stay behind, unprotected.
        if (!found || (by_id && found.mapped()->parent != Old(place.parent))) continue;
        old_[place.property] = found.mapped()->property;
        kept_.insert(found.mapped()->property);
      }
    }
  }

  const Property* Old(const Property* property) const {
    const auto found = old_.find(property);
    return found == old_.end() ? nullptr : found->second;
  }

  void Add(ContractRule rule, int line, const Place& place, std::string message) {
    objections_.push_back(Raise(rule, line, place.path, std::move(message)));
  }

  void JudgeKept(const Property& old, const Place& place) {
    const Property& now = *place.property;
    JudgeProtection(old, place);
    if (place.parent != nullptr && TypeOf(old) != TypeOf(now) && TypeOf(now) != "any") {
      Add(kTypeChanged, now.line, place,
          Format("Its type was '{}' and is now '{}'. Writes are refused unless the column fits.",
                 TypeOf(old), TypeOf(now)));
    }
    // A change that is inherited has been reported where it was made.
    const Property* old_parent = Old(place.parent);
    const bool inherited = old_parent != nullptr && old.on_fail == old_parent->on_fail &&
                           now.on_fail == place.parent->on_fail;
    if (old.on_fail != now.on_fail && !inherited) {
      Add(kOnFailChanged, now.line, place,
          Format("onFail{} was {} and is now {}: for each rule that inherits it, {}.",
                 place.parent == nullptr ? " of " + now.name : "", NameOf(old.on_fail),
                 NameOf(now.on_fail), Consequence(now.on_fail)));
    }
    JudgeRules(old, place);
  }

  void JudgeNew(const Property& old_parent, const Place& place) {
    // Beneath a parent that listed its properties, this is a new column, which jobs leave NULL.
    const bool may_exist = old_parent.is_open;
    if (may_exist) {
      old_[place.property] = &blank_;
      JudgeProtection(blank_, place);
    }
    for (const Rule& rule : place.property->rules) {
      const bool tests_values = rule.kind == RuleKind::kRow || rule.kind == RuleKind::kTally;
      if (may_exist || (tests_values && RejectsNull(rule.test))) AddRule(rule, place);
    }
  }

  void JudgeProtection(const Property& old, const Place& place) {
    const Property& now = *place.property;
    if (old.protection && !now.protection) {
      objections_.push_back(Unprotected({place.path, &old}, now.line));
    } else if (!old.protection && now.protection) {
      Add(kProtectionAdded, now.line, place,
          "It is now protected. If the table has rows, writes are refused until WEIR ADOPT has "
          "tokenized them.");
    } else if (old.protection) {
      const std::vector<std::string> differences = Differences(*old.protection, *now.protection);
      if (differences.empty()) return;
      Add(kProtectionChanged, now.line, place,
          Format("Its protection changes: {}. New tokens will not match the stored ones, so writes "
                 "are refused until WEIR ADOPT rewrites the table.",
                 Join(differences, ", ")));
    }
  }

  void AddRule(const Rule& rule, const Place& place) {
    Add(kRuleAdded, rule.line, place,
        Format("The rule '{}' is new: {}.", Describe(rule), Consequence(rule.action)));
  }

  void JudgeRules(const Property& old, const Place& place) {
    const Property& now = *place.property;
    std::map<std::string, std::vector<const Rule*>> families;
    for (const Rule& rule : old.rules) families[FamilyOf(rule)].push_back(&rule);
    std::map<std::string, size_t> positions;
    for (const Rule& rule : now.rules) {
      const std::string family = FamilyOf(rule);
      const std::vector<const Rule*>& relatives = families[family];
      const size_t position = positions[family]++;
      const bool is_extra = position >= relatives.size();
      const Rule* cover = FindCover(rule, relatives, position, now.type);
      if (cover == nullptr && !is_extra) {
        Add(kRuleTightened, rule.line, place,
            Format("'{}' is now '{}', which can fail what passes today: {}.",
                   Describe(*relatives[position]), Describe(rule), Consequence(rule.action)));
      } else if (is_extra) {
        if (cover == nullptr || cover->action < rule.action) AddRule(rule, place);
      } else if (cover->action != rule.action &&
                 (cover->action != old.on_fail || rule.action != now.on_fail)) {
        Add(kOnFailChanged, rule.line, place,
            Format("The action of '{}' was {} and is now {}: {}.", rule.name, NameOf(cover->action),
                   NameOf(rule.action), Consequence(rule.action)));
      }
    }
  }

  // A key with more columns allows all that one with fewer did.
  void JudgePrimaryKey() {
    std::set<const Property*> lost;
    for (const Place& place : before_) {
      if (place.property->key_position) lost.insert(place.property);
    }
    const bool had_key = !lost.empty();
    std::vector<std::string> paths;
    int line = 0;
    for (const Place& place : after_) {
      if (!place.property->key_position) continue;
      lost.erase(Old(place.property));
      paths.push_back(place.path);
      if (line == 0) line = place.property->line;
    }
    if (paths.empty() || (had_key && lost.empty())) return;
    Add(had_key ? kRuleTightened : kRuleAdded, line, after_[0],
        Format("The primary key is now ({}): rows of one write that agree in it fail.",
               Join(paths, ", ")));
  }

  void JudgeMaxFailed() {
    const Threshold& before = before_[0].property->max_failed;
    const Property& object = *after_[0].property;
    const auto spelt = [](const Threshold& limit) {
      return limit.empty() ? "any share" : limit.ToText();
    };
    if (spelt(before) == spelt(object.max_failed)) return;
    Add(kMaxFailedChanged, object.line, after_[0],
        Format(
            "maxFailedPercent of {} changes: a write goes ahead if {} of its rows fail, where it "
            "was {}.",
            object.name, spelt(object.max_failed), spelt(before)));
  }

  const std::vector<Place> before_;
  const std::vector<Place> after_;
  const Property blank_{};  // what was said of a column beneath a parent that listed none
  std::map<const Property*, const Property*> old_;
  std::set<const Property*> kept_;
  std::vector<Objection>& objections_;
};

void JudgeGone(const Property& object, std::vector<Objection>& objections) {
  for (const Place& place : PlacesOf(object)) {
    if (place.property->protection) objections.push_back(Unprotected(place, 0));
  }
}

}  // namespace

std::vector<Objection> JudgeContractChange(const ContractFile& before, const ContractFile* after) {
  std::vector<Objection> objections;
  if (after == nullptr || after->id != before.id) {
    objections.push_back(Raise(kRemoved, 0, "",
                               Format("The contract {} is gone. Writes to a table that still names "
                                      "it in weir.contract are refused.",
                                      before.id)));
  }
  if (after != nullptr && before.objects.size() == 1 && after->objects.size() > 1) {
    objections.push_back(
        Raise(kObjectAdded, after->objects[1].line, "",
              Format("The contract now has several objects. Writes to a table whose "
                     "weir.contract is just '{0}' are refused: make it '{0}#{1}'.",
                     before.id, before.objects[0].name)));
  }
  // Either name finds an object, as in `id#object`.
  std::map<std::string, const Property*> objects;
  if (after != nullptr) {
    for (const auto name : {&Property::name, &Property::physical_name}) {
      for (const Property& object : after->contract.objects) {
        objects.emplace(ToLower(object.*name), &object);
      }
    }
  }
  const bool alone = after != nullptr && before.objects.size() == 1 && after->objects.size() == 1;
  for (const Property& object : before.contract.objects) {
    auto found = alone ? objects.begin() : objects.find(ToLower(object.name));
    if (found == objects.end()) found = objects.find(ToLower(object.physical_name));
    if (found != objects.end()) {
      ObjectChange(object, *found->second, objections).Judge();
      continue;
    }
    if (after != nullptr) {
      objections.push_back(Raise(kRemoved, 0, "",
                                 Format("The object {} is gone. Writes to a table that still names "
                                        "it in weir.contract are refused.",
                                        object.name)));
    }
    JudgeGone(object, objections);
  }
  return objections;
}

}  // namespace weir::policy
