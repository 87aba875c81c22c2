#include "hub/discovery/survey.h"

#include <algorithm>
#include <set>

#include "formats/sql/codec.h"
#include "hub/discovery/selection.h"

namespace weir::hub {
namespace {

using connectors::Name;
using connectors::SubjectOf;

// Each has had its retries, so a source that has gone would otherwise take hours to fail.
constexpr int kMostFailuresInARow = 5;

class Surveyor : public connectors::Scan {
 public:
  Surveyor(const SurveyRequest& request, Survey& survey)
      : request_(request),
        survey_(survey),
        selection_(request.source, request.within),
        named_subjects_(request.named.begin(), request.named.end()) {
    for (const std::string& subject : named_subjects_) {
      if (selection_.Has(subject)) named_.push_back(connectors::NameOfSubject(subject));
    }
  }

  bool Wants(const Name& object) const override { return WantsSubject(SubjectOf(object)); }

  bool WantsAnyBelow(const Name& parent) const override {
    const auto is_below = [&](const Name& name) {
      return std::ranges::mismatch(parent, name).in1 == parent.end();
    };
    return selection_.MayHaveBelow(SubjectOf(parent)) &&
           (named_subjects_.empty() || std::ranges::any_of(named_, is_below));
  }

  const std::vector<Name>& Named() const override { return named_; }

  bool IsUnchanged(const Name& object, const std::string& mark) override {
    const std::string subject = SubjectOf(object);
    const auto known = request_.marks.find(subject);
    const auto stored = survey_.stored.find(subject);
    if (mark.empty() || known == request_.marks.end() || stored == survey_.stored.end()) {
      return false;
    }
    // The store may have been reset, or someone may have added a version.
    const Json& record = stored->second.settings[kDiscoveryKey];
    if (known->second.text != mark || record["version"].AsInt() != known->second.version ||
        stored->second.Latest() != known->second.version || !record["droppedAt"].is_null()) {
      return false;
    }
    if (met_.insert(subject).second) survey_.skipped.push_back(subject);
    return true;
  }

  std::string LastMark(const Name& object) const override {
    const auto known = request_.marks.find(SubjectOf(object));
    return known == request_.marks.end() ? "" : known->second.text;
  }

  void Expect(size_t count) override { expected_ += count; }

  Status Found(connectors::SourceObject object) override {
    failures_in_a_row_ = 0;
    // A listing that shifts while it is paged can name a table twice.
    if (met_.insert(SubjectOf(object.name)).second) survey_.objects.push_back(std::move(object));
    return ShowProgress();
  }

  Status Failed(const Name& name, const Error& error) override {
    if (name.empty()) return std::unexpected(error);
    failures_in_a_row_ = error.kind == ErrorKind::kIo ? failures_in_a_row_ + 1 : 0;
    if (failures_in_a_row_ >= kMostFailuresInARow)
      return std::unexpected(error.In(SubjectOf(name)));
    survey_.unread.push_back({SubjectOf(name), error.message});
    unread_.insert(SubjectOf(name));
    return ShowProgress();
  }

  void Warn(std::string message) override {
    if (warned_.insert(message).second) survey_.warnings.push_back(std::move(message));
  }

  bool wants_nothing() const { return !named_subjects_.empty() && named_.empty(); }

  bool IsMissing(const std::string& subject) const {
    if (met_.contains(subject) || unread_.contains(subject) || !WantsSubject(subject)) return false;
    for (size_t end = 0; (end = subject.find_first_of("./", end + 1)) != subject.npos;) {
      if (unread_.contains(subject.substr(0, end))) return false;
    }
    return true;
  }

 private:
  bool WantsSubject(const std::string& subject) const {
    return (named_subjects_.empty() || named_subjects_.contains(subject)) &&
           selection_.Has(subject);
  }

  Status ShowProgress() const {
    const size_t done = met_.size() + unread_.size();
    return request_.progress ? request_.progress(done, std::max(done, expected_)) : Status();
  }

  const SurveyRequest& request_;
  Survey& survey_;
  const Selection selection_;
  const std::set<std::string> named_subjects_;
  std::vector<Name> named_;
  std::set<std::string> met_;
  std::set<std::string> unread_;
  std::set<std::string> warned_;
  size_t expected_ = 0;
  int failures_in_a_row_ = 0;
};

Status ReadStoredSubjects(const store::Store& store, const SurveyRequest& request, Survey& survey) {
  const std::string context = request.source.context();
  std::vector<store::Subject> subjects;
  if (request.named.empty()) {
    WEIR_ASSIGN_OR_RETURN(subjects, store.Subjects(request.source.type().platform));
  }
  for (const std::string& name : request.named) {
    WEIR_ASSIGN_OR_RETURN(auto found, store.Candidates({context, name}));
    std::ranges::move(found, std::back_inserter(subjects));
  }
  for (store::Subject& subject : subjects) {
    if (subject.context == context) survey.stored.emplace(subject.name, std::move(subject));
  }
  return {};
}

void FindGone(connectors::Connector& connector, Surveyor& surveyor, Survey& survey) {
  for (const auto& [name, subject] : survey.stored) {
    const bool was_there = subject.settings[kDiscoveryKey]["droppedAt"].is_null();
    if (!was_there || !survey.Owns(subject) || !surveyor.IsMissing(name)) continue;
    const Result<bool> is_gone = connector.IsGone(connectors::NameOfSubject(name));
    if (is_gone.value_or(false)) {
      survey.gone.push_back(name);
    } else {
      survey.unread.push_back({name, is_gone ? "it is no longer listed, but may only be hidden"
                                             : is_gone.error().message});
    }
  }
}

}  // namespace

bool Survey::Owns(const store::Subject& subject) const {
  const Json& record = subject.settings[kDiscoveryKey];
  const std::string& recorded = record["source"].text();
  if (!source.name.empty() && !recorded.empty() && recorded == source.name) return true;
  return record["origin"].text() == origin;
}

Result<Survey> SurveySource(const store::Store& store, const SurveyRequest& request) {
  const auto named = [&]<typename T>(Result<T> result) {
    return request.source.name.empty() ? std::move(result)
                                       : In(request.source.name, std::move(result));
  };
  WEIR_ASSIGN_OR_RETURN(
      const auto connector,
      named(connectors::OpenConnector(request.source, {store.root(), request.is_untrusted})));
  Survey survey{.source = request.source, .origin = connector->Origin(), .commit = store.commit()};
  WEIR_RETURN_IF_ERROR(ReadStoredSubjects(store, request, survey));
  Surveyor surveyor(request, survey);
  if (surveyor.wants_nothing()) return survey;
  WEIR_RETURN_IF_ERROR(named(connector->Discover(surveyor)));
  FindGone(*connector, surveyor, survey);
  return survey;
}

std::string StoredText(const connectors::SourceObject& object) {
  if (object.dialect.empty()) return object.text;
  return Format("{}{}\n{}", sql::kDialectComment, object.dialect, object.text);
}

Result<Document> ParseObject(const connectors::SourceObject& object, Importer* importer) {
  return ReadSchema(StoredText(object), {.format = object.format, .importer = importer});
}

}  // namespace weir::hub
