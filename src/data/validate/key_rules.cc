#include "data/validate/key_rules.h"

#include <arrow/record_batch.h>
#include <malloc.h>

#include <algorithm>

namespace weir::data {
namespace {

constexpr size_t kMaxKeyRules = 1 << 10;

}  // namespace

std::vector<Flat> FlattenAll(const arrow::RecordBatch& rows, std::span<const Path> paths) {
  std::vector<Flat> columns;
  for (const Path& path : paths) columns.push_back(Flatten(rows, path));
  return columns;
}

Result<std::unique_ptr<KeyRules>> KeyRules::Make(const Plan& plan, const Pace& pace) {
  std::vector<size_t> rules;
  for (size_t i = 0; i < plan.rules.size(); ++i) {
    if (!plan.rules[i].paths.empty()) rules.push_back(i);
  }
  if (rules.size() > kMaxKeyRules) {
    return Fail(ErrorKind::kLimit, "more rules about keys than the limit of {}", kMaxKeyRules);
  }
  std::unique_ptr<KeyRules> made(new KeyRules(plan, pace, std::move(rules)));
  WEIR_ASSIGN_OR_RETURN(const Key secret, Key::Generate(16));
  for (int i = 0; i < pace.threads; ++i) {
    WEIR_ASSIGN_OR_RETURN(made->digesters_.emplace_back(), KeyDigester::Make(secret));
  }
  return made;
}

KeyRules::KeyRules(const Plan& plan, const Pace& pace, std::vector<size_t> rules)
    : plan_(plan),
      pace_(pace),
      rules_(std::move(rules)),
      spill_(std::in_place, pace.threads, KeySpill::Limits()),
      marks_(rules_.size() + 1, pace.threads) {}

template <typename Flag>
Status KeyRules::Add(int thread, size_t rule, std::span<const Flat> columns, int64_t first_id,
                     Flag flag) {
  WEIR_ASSIGN_OR_RETURN(const Keys* keys, digesters_[thread].Run(columns, rule));
  const auto mark = static_cast<uint16_t>(std::ranges::find(rules_, rule) - rules_.begin());
  for (size_t i = 0; i < keys->rows.size(); ++i) {
    const std::optional<bool> flagged = flag(keys->rows[i]);
    if (!flagged) continue;
    const uint64_t id = first_id + keys->rows[i];
    WEIR_RETURN_IF_ERROR(spill_->Add(thread, {keys->digests[i], id, *flagged, mark}));
  }
  return {};
}

// In the first round, the flag marks a parent.
Status KeyRules::AddParents(int thread, size_t rule, std::span<const Flat> columns,
                            const Verdicts* verdicts) {
  return Add(thread, rule, columns, 0, [&](int32_t row) {
    return verdicts && verdicts->fates[row] == Fate::kHeld ? std::nullopt : std::optional(true);
  });
}

Status KeyRules::AddChildren(int thread, size_t rule, const Batch& batch) {
  return Add(thread, rule, FlattenAll(*batch.rows, plan_.rules[rule].paths), batch.first_id,
             [](int32_t) { return false; });
}

Status KeyRules::FindOrphans() {
  WEIR_RETURN_IF_ERROR(spill_->Match(
      KeySpill::Wanted::kAll, pace_, [&](int thread, const KeyRecord& key, const KeyGroup& group) {
        return group.has_flag ? Status() : marks_.Set(thread, key.row, key.rule);
      }));
  spill_.emplace(pace_.threads, KeySpill::Limits());
  return marks_.Flush();
}

// In the second round, the flag marks a row that has failed already.
Status KeyRules::AddKeys(int thread, const Batch& batch, const Verdicts& verdicts) {
  for (const size_t index : rules_) {
    const PlannedRule& rule = plan_.rules[index];
    if (rule.kind == RuleKind::kForeignKey) continue;
    const auto flag = [&](int32_t row) -> std::optional<bool> {
      const Fate fate = verdicts.fates[row];
      if (fate == Fate::kHeld && rule.kind == RuleKind::kUnique) return std::nullopt;
      return fate != Fate::kPassed;
    };
    WEIR_RETURN_IF_ERROR(
        Add(thread, index, FlattenAll(*batch.rows, rule.paths), batch.first_id, flag));
  }
  return {};
}

Status KeyRules::FindRepeats(Counts& counts) {
  std::vector<Counts> duplicates(pace_.threads,
                                 {.by_rule = std::vector<int64_t>(counts.by_rule.size())});
  const auto visit = [&](int thread, const KeyRecord& key, const KeyGroup& group) -> Status {
    if (plan_.rules[rules_[key.rule]].kind == RuleKind::kDuplicates) {
      duplicates[thread].by_rule[rules_[key.rule]] += group.was_visited ? 1 : 0;
      return {};
    }
    if (key.flag) WEIR_RETURN_IF_ERROR(marks_.Set(thread, key.row, rules_.size()));
    return marks_.Set(thread, key.row, key.rule);
  };
  WEIR_RETURN_IF_ERROR(spill_->Match(KeySpill::Wanted::kRepeated, pace_, visit));
  spill_.reset();
  malloc_trim(0);  // or else the buffers would stay beside those of the writers
  for (const Counts& share : duplicates) counts.Add(share);
  WEIR_RETURN_IF_ERROR(marks_.Flush());
  return CountRepeated(counts);
}

Status KeyRules::CountRepeated(Counts& counts) const {
  const auto count = [&](int32_t, std::span<const size_t> marks) {
    const bool had_failed = marks.back() == rules_.size();
    std::optional<Action> strictest;
    for (const size_t mark : marks.first(marks.size() - had_failed)) {
      const PlannedRule& rule = plan_.rules[rules_[mark]];
      if (rule.kind != RuleKind::kUnique) continue;
      ++counts.by_rule[rules_[mark]];
      strictest = std::max(strictest, std::optional(rule.action));
    }
    counts.failed += strictest && !had_failed;
    counts.held += strictest > Action::kWarn;
  };
  constexpr int64_t kRowsAtOnce = 1 << 16;
  for (int64_t first = 0; first < marks_.end(); first += kRowsAtOnce) {
    WEIR_RETURN_IF_ERROR(marks_.Read(first, kRowsAtOnce, count));
  }
  return {};
}

Status KeyRules::Blame(const Batch& batch, Verdicts& verdicts) const {
  const auto blame = [&](int32_t row, std::span<const size_t> marks) {
    for (const size_t mark : marks) {
      if (mark < rules_.size()) verdicts.Blame(row, rules_[mark], plan_.rules[rules_[mark]].action);
    }
  };
  return marks_.Read(batch.first_id, batch.rows->num_rows(), blame);
}

}  // namespace weir::data
