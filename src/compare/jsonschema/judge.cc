#include "compare/jsonschema/judge.h"

#include <algorithm>

#include "compare/jsonschema/loader.h"
#include "compare/jsonschema/refusal.h"
#include "compare/jsonschema/registry.h"
#include "compare/jsonschema/rules.h"
#include "compare/jsonschema/search.h"
#include "formats/jsonschema/jsonschema.h"

namespace weir::jsonschema {
namespace {

using Definitions = std::map<std::string_view, const Json*>;

// The definitions that a reading is about. Empty if it is about the document itself, which alone
// gives the root a source type.
Definitions ChosenDefinitions(const Reading& reading) {
  const Schema& schema = reading.schema;
  if (!schema.root.source_type.empty()) return {};
  std::set<std::string_view> names(schema.parts.begin(), schema.parts.end());
  names.insert(schema.name);
  Definitions chosen;
  for (const Definition& definition : DefinitionsOf(reading.source)) {
    const auto name = names.find(definition.name);
    if (name != names.end()) chosen.emplace(*name, definition.schema);
  }
  return chosen;
}

// The two schemas of a trial, as nodes.
class Hearing {
 public:
  explicit Hearing(const Trial& trial)
      : trial_(trial),
        writer_(trial.writer.source, space_.graph),
        reader_(trial.reader.source, space_.graph) {}

  Status Load() {
    const Definitions written = ChosenDefinitions(trial_.writer);
    const Definitions read = ChosenDefinitions(trial_.reader);
    if (written.empty() || read.empty()) return Add(trial_.writer.source, trial_.reader.source, "");
    is_library_ =
        HoldsOnlyDefinitions(trial_.writer.source) && HoldsOnlyDefinitions(trial_.reader.source);
    if (written.size() == 1 && read.size() == 1) {
      return Add(*written.begin()->second, *read.begin()->second, "");
    }
    for (const auto& [name, schema] : written) {
      if (const auto found = read.find(name); found != read.end()) {
        WEIR_RETURN_IF_ERROR(Add(*schema, *found->second, std::string(name)));
      } else {
        lost_.push_back(
            {RuleNamed("definition_removed"), std::string(name),
             Format("{} lacks this definition of {}'s", trial_.reader_side(), trial_.writer_side()),
             false});
      }
    }
    return {};
  }

  // Whether both files hold only definitions, so that no record is valid or invalid under them.
  bool is_library() const { return is_library_; }

  Result<std::vector<Obstacle>> Obstacles() {
    WEIR_ASSIGN_OR_RETURN(Differences differences, Differ(trial_, roots_, space_));
    std::vector<Obstacle>& obstacles = differences.obstacles;
    const auto [roots, outcome] = FindRecord();
    if (outcome.value || !outcome.is_certain) Settle(differences.doubts, obstacles);
    if (outcome.value) Explain(*roots, *outcome.value, obstacles);
    obstacles.insert(obstacles.end(), lost_.begin(), lost_.end());
    // A registry sees only the root, which in a file of definitions says nothing.
    if (is_library_) {
      for (Obstacle& obstacle : obstacles) obstacle.on_wire = false;
    }
    return std::move(obstacles);
  }

  std::pair<const Roots*, Search::Outcome> FindRecord() {
    Search search(space_);
    bool is_certain = true;
    for (const Roots& roots : roots_) {
      Search::Outcome outcome = search.Run(*roots.writer, *roots.reader);
      if (outcome.value && Confirms(roots, *outcome.value)) return {&roots, std::move(outcome)};
      is_certain = is_certain && outcome.is_certain && !outcome.value;
    }
    return {nullptr, {.is_certain = is_certain}};
  }

 private:
  Status Add(const Json& written, const Json& read, std::string path) {
    WEIR_ASSIGN_OR_RETURN(const Node* writer, writer_.Load(written));
    WEIR_ASSIGN_OR_RETURN(const Node* reader, reader_.Load(read));
    roots_.push_back({writer, reader, std::move(path)});
    space_.size = writer_.size() + reader_.size();
    return {};
  }

  bool Confirms(const Roots& roots, const Json& record) const {
    Budget budget(space_.size);
    Validator validator(budget);
    return validator.Allows(*roots.writer, record) == true &&
           validator.Allows(*roots.reader, record) == false;
  }

  // A doubt stands unless it is shown to be harmless.
  void Settle(std::vector<Doubt>& doubts, std::vector<Obstacle>& obstacles) {
    Search search(space_);
    for (Doubt& doubt : doubts) {
      const Search::Outcome outcome = search.Run(*doubt.writer, *doubt.demand);
      if (!outcome.value && outcome.is_certain) continue;
      if (!outcome.value)
        doubt.obstacle.detail = "Weir cannot rule out that " + doubt.obstacle.detail;
      obstacles.push_back(std::move(doubt.obstacle));
    }
  }

  // Adds why the reader refuses `record`, if nothing else says so.
  void Explain(const Roots& roots, const Json& record, std::vector<Obstacle>& obstacles) const {
    constexpr size_t kLongestQuote = 60;
    Budget budget(space_.size);
    Validator validator(budget);
    Refusal refusal = FindRefusal(*roots.reader, record, roots.path, validator);
    if (!obstacles.empty() && !refusal.is_ambiguous) return;
    std::string quote = ToJson(*refusal.value);
    if (quote.size() > kLongestQuote) quote = refusal.value->KindName();
    obstacles.push_back(
        {RuleNamed(refusal.is_ambiguous ? "one_of_overlaps" : "value_refused"),
         std::move(refusal.path),
         Format("{} allows {}, which {} {}", trial_.writer_side(), quote,
                refusal.is_ambiguous ? "matches several branches of a oneOf in" : "is refused by",
                trial_.reader_side()),
         false});
  }

  const Trial& trial_;
  Workspace space_;
  Loader writer_;
  Loader reader_;
  std::vector<Roots> roots_;
  std::vector<Obstacle> lost_;
  bool is_library_ = false;
};

Result<std::vector<Obstacle>> FindObstacles(const Trial& trial) {
  Hearing hearing(trial);
  WEIR_RETURN_IF_ERROR(hearing.Load());
  return hearing.Obstacles();
}

std::optional<Witness> FindWitness(const Trial& trial) {
  Hearing hearing(trial);
  if (!hearing.Load() || hearing.is_library()) return std::nullopt;
  std::optional<Json> record = hearing.FindRecord().second.value;
  if (!record) return std::nullopt;
  return Witness{*std::move(record)};
}

}  // namespace

Judge MakeJudge() {
  return {
      .format = "jsonschema", .rules = Rules(), .obstacles = FindObstacles, .witness = FindWitness};
}

}  // namespace weir::jsonschema
