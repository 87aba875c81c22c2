#include "hub/compare.h"

#include <algorithm>
#include <ranges>

#include "compare/documents.h"
#include "compare/sides.h"
#include "hub/stored_imports.h"
#include "schema/parts.h"
#include "schema/spelling.h"

namespace weir::hub {
namespace {

Verdict Both(Verdict a, Verdict b) { return {a.backward && b.backward, a.forward && b.forward}; }

bool HasObviousPart(const Schema& schema) {
  return schema.parts.empty() || OutermostParts(schema).size() == 1;
}

Status Narrow(SchemaSource& source, const Schema& other) {
  Schema& schema = source.document.schema;
  if (schema.parts.empty()) return {};
  if (!HasObviousPart(schema) && SelectPart(ShortName(other.name), schema)) {
    source.document.warnings.push_back(
        {"part_chosen", "",
         Format("took {}, which has the other side's name; --name takes another", schema.name)});
  }
  WEIR_ASSIGN_OR_RETURN(const std::vector<Finding> notes, ChoosePart(source));
  std::ranges::copy(notes, std::back_inserter(source.document.warnings));
  return {};
}

// Two versions of a file are compared whole. Another format may nest what this one lists, so there
// one table or type stands for the file, unless both are mere collections.
Status ChooseParts(SchemaSource& a, SchemaSource& b) {
  const Schema& first = a.document.schema;
  const Schema& second = b.document.schema;
  if (a.document.format == b.document.format) return {};
  const bool both_several = !first.parts.empty() && !second.parts.empty();
  if (both_several && !(HasObviousPart(first) && HasObviousPart(second))) return {};
  WEIR_RETURN_IF_ERROR(Narrow(a, second));
  return Narrow(b, first);
}

// Absent if the version is older than the table or type that is compared.
Result<std::optional<SchemaSource>> LoadEarlier(const store::Store& store,
                                                const store::Subject& subject, int number,
                                                const std::string& part) {
  WEIR_ASSIGN_OR_RETURN(const store::Version version, store.Read(subject, number));
  WEIR_ASSIGN_OR_RETURN(Document document, ReadStored(store, version));
  if (!part.empty() && !SelectPart(part, document.schema)) return std::nullopt;
  return SchemaSource{.document = std::move(document), .label = version.Label(), .version = number};
}

// `part` is the name of OLD's table or type, if only that one is compared.
Status CompareEarlier(const store::Store& store, const CompareRequest& request,
                      const std::string& part, Compared& compared) {
  WEIR_ASSIGN_OR_RETURN(const auto reference, store::ParseReference(request.old_schema.argument));
  WEIR_ASSIGN_OR_RETURN(const store::Version old, store.Resolve(reference));
  const SchemaSource& after = compared.new_source;
  for (const int number : std::views::reverse(old.subject.versions)) {
    if (number >= compared.old_source.version) continue;
    WEIR_ASSIGN_OR_RETURN(auto before, LoadEarlier(store, old.subject, number, part));
    if (!before) continue;
    if (before->document.format != after.document.format && after.document.schema.parts.empty()) {
      WEIR_RETURN_IF_ERROR(Narrow(*before, after.document.schema));
    }
    WEIR_ASSIGN_OR_RETURN(const Comparison comparison,
                          In(Format("{} and {}", before->label, after.label),
                             CompareDocuments(before->document, after.document, request.options)));
    compared.earlier.push_back({number, before->label, comparison.verdict, comparison.wire_verdict,
                                comparison.Breaks(request.mode)});
    if (compared.proof) continue;
    compared.proof = FindProof(*before, after, comparison, request.mode, request.options);
  }
  return {};
}

}  // namespace

Verdict Compared::verdict() const {
  Verdict all = comparison.verdict;
  for (const EarlierVersion& version : earlier) all = Both(all, version.verdict);
  return all;
}

std::optional<Verdict> Compared::wire_verdict() const {
  return comparison.wire_verdict.transform([this](Verdict all) {
    for (const EarlierVersion& version : earlier)
      all = Both(all, version.wire_verdict.value_or(all));
    return all;
  });
}

std::optional<Proof> FindProof(const SchemaSource& old_source, const SchemaSource& new_source,
                               const Comparison& comparison, Mode mode,
                               const CompareOptions& options) {
  std::optional<Proof> proof;
  for (const Direction direction : kDirections) {
    if (!Requires(mode, direction) || Flows(comparison.verdict, direction)) continue;
    auto witness = FindWitness(old_source.document, new_source.document, direction, options);
    // A record that is refused says more than one that is misread.
    if (!witness || (proof && witness->kind == Witness::Kind::kMisread)) continue;
    proof = Proof{*std::move(witness), direction, old_source.label, old_source.version};
    if (proof->witness.kind == Witness::Kind::kUnreadable) break;
  }
  return proof;
}

Result<Compared> CompareSchemas(const CompareRequest& request) {
  WEIR_ASSIGN_OR_RETURN(SchemaSource before, LoadSchema(request.old_schema));
  WEIR_ASSIGN_OR_RETURN(SchemaSource after, LoadSchema(request.new_schema));
  return CompareLoaded(std::move(before), std::move(after), request,
                       [&] { return store::Store::Open(request.old_schema.store); });
}

Result<Compared> CompareLoaded(SchemaSource old_source, SchemaSource new_source,
                               const CompareRequest& request,
                               const std::function<Result<store::Store>()>& store) {
  Compared compared{std::move(old_source), std::move(new_source), request.mode};
  SchemaSource& before = compared.old_source;
  SchemaSource& after = compared.new_source;
  const bool had_parts = !before.document.schema.parts.empty();
  WEIR_RETURN_IF_ERROR(ChooseParts(before, after));
  WEIR_ASSIGN_OR_RETURN(compared.comparison,
                        In(Format("{} and {}", before.label, after.label),
                           CompareDocuments(before.document, after.document, request.options)));
  compared.proof = FindProof(before, after, compared.comparison, request.mode, request.options);
  if (IsTransitive(request.mode) && before.version) {
    const Schema& schema = before.document.schema;
    const bool narrowed = had_parts && schema.parts.empty();
    WEIR_ASSIGN_OR_RETURN(const store::Store history, store());
    WEIR_RETURN_IF_ERROR(CompareEarlier(
        history, request, narrowed ? schema.name : request.old_schema.name, compared));
  }
  return compared;
}

}  // namespace weir::hub
