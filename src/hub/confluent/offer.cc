#include "hub/confluent/offer.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "formats/protobuf/serialized.h"
#include "hub/stored_imports.h"
#include "store/metadata.h"

namespace weir::hub::confluent {
namespace {

// Clients spell "none" as null, 0 or -1.
Reply<std::optional<int>> OptionalNumber(const Json& object, std::string_view key) {
  const Json& value = object[key];
  if (value.is_null() || value.text() == "0" || value.text() == "-1") return std::nullopt;
  if (const std::optional<int> number = store::ParsePositive(value.text())) return number;
  return Refuse(Code::kUnprocessable, "'{}' must be a whole number from 1 to 2147483647", key);
}

Reply<std::vector<store::Dependency>> ReadReferences(const Json& list, const std::string& context) {
  if (!list.is_null() && !list.is_array()) {
    return Refuse(Code::kUnprocessable, "'references' must be a list");
  }
  std::vector<store::Dependency> references;
  for (const Json& item : list.items()) {
    const Reply<store::Scope> target = ParseSubject(item["subject"].text(), context);
    const Reply<std::optional<int>> version = OptionalNumber(item, "version");
    if (!item["name"].is_string() || !target || !version) {
      return Refuse(Code::kInvalidSchema, "A reference needs a name, a subject and a version");
    }
    references.push_back({item["name"].text(), {target->context, target->subject, *version}});
  }
  std::ranges::stable_sort(references, {}, &store::Dependency::name);
  references.erase(std::ranges::unique(references).begin(), references.end());
  const auto twin = std::ranges::adjacent_find(references, {}, &store::Dependency::name);
  if (twin == references.end()) return references;
  return Refuse(Code::kInvalidSchema, "Two references are named '{}'", twin->name);
}

// Whether it holds nothing but nulls and empty lists and objects.
bool IsBlank(const Json& value) {
  if (!value.is_array() && !value.is_object()) return value.is_null();
  return std::ranges::all_of(value.items(), IsBlank) &&
         std::ranges::all_of(value.members(), IsBlank, &Json::Member::value);
}

// The candidate as if it were stored, so that it finds exactly what it will find then.
store::Version AsVersion(const Candidate& candidate) {
  return {.subject = {.name = "schema"},
          .text = candidate.document.text,
          .dependencies = candidate.dependencies};
}

Result<Document> Parse(const store::Store& store, const Offer& offer, const Candidate& candidate) {
  StoredImports imports(store);
  const std::string name = imports.Admit(AsVersion(candidate)).name;
  const ReadOptions options{.format = offer.format, .file_name = name, .importer = &imports};
  if (offer.format == SchemaFormat::kProtobuf) {
    if (!protobuf::IsSerialized(offer.text)) return ReadSchema(offer.text, options);
    WEIR_ASSIGN_OR_RETURN(const auto text, protobuf::FromSerialized(offer.text, name, imports));
    return ReadSchema(text, options);
  }
  // The readers would also take YAML, Avro IDL and protocols, which no client could read back.
  WEIR_ASSIGN_OR_RETURN(const std::string text, DecodeText(offer.text));
  WEIR_ASSIGN_OR_RETURN(const Json tree, ParseJson(text, {.allow_comments = true}));
  if (offer.format == SchemaFormat::kAvro && tree.is_object() && tree.Find("type") == nullptr) {
    return Invalid("an Avro schema needs a 'type'");
  }
  WEIR_ASSIGN_OR_RETURN(Document document, ReadSchema(text, options));
  // People review it in Git, line by line.
  if (!Trim(text).contains('\n')) document.text = ToPrettyJson(tree);
  return document;
}

Result<std::string> Compiled(const store::Store& store, const store::Version& version) {
  StoredImports imports(store);
  const std::string name = imports.Admit(version).name;
  WEIR_ASSIGN_OR_RETURN(const auto serialized, protobuf::ToSerialized(version.text, name, imports));
  return protobuf::FromSerialized(serialized, name, imports);
}

}  // namespace

Reply<Offer> Offer::Of(store::Scope subject, const Json& body) {
  if (!body["schema"].is_string() || Trim(body["schema"].text()).empty()) {
    return Refuse(Code::kInvalidSchema, "'schema' must be the schema's text, as a string");
  }
  const Json& type = body["schemaType"];
  const std::string format = type.is_null() ? "avro" : store::FormatOfSchemaType(type.text());
  if (SchemaType(format).empty()) {
    return Refuse(Code::kInvalidSchema, "'schemaType' must be AVRO, PROTOBUF or JSON, not {}",
                  ToJson(type));
  }
  if (!IsBlank(body["ruleSet"])) {
    return Refuse(Code::kInvalidRuleSet,
                  "Weir's registry keeps no rule sets; put rules in a contract");
  }
  if (!body["metadata"].is_null() && !body["metadata"].is_object()) {
    return Refuse(Code::kUnprocessable, "'metadata' must be an object");
  }
  Offer offer{.subject = std::move(subject),
              .format = *ParseFormatName(format),
              .text = body["schema"].text(),
              .metadata = IsBlank(body["metadata"]) ? Json() : body["metadata"]};
  WEIR_ASSIGN_OR_RETURN(offer.references,
                        ReadReferences(body["references"], *offer.subject.context));
  WEIR_ASSIGN_OR_RETURN(offer.id, OptionalNumber(body, "id"));
  WEIR_ASSIGN_OR_RETURN(offer.version, OptionalNumber(body, "version"));
  return offer;
}

Reply<Candidate> ReadOffer(const store::Store& store, const Offer& offer, Deleted references) {
  Candidate candidate{.dependencies = offer.references};
  for (auto& [name, target] : candidate.dependencies) {
    const auto found = FindVersion(store, {target.context, target.subject}, target.version,
                                   target.version ? references : Deleted::kHidden);
    if (!found && found.error().code == Code::kStoreFailed) return std::unexpected(found.error());
    if (!found) {
      return Refuse(Code::kInvalidSchema, "Invalid schema: the reference '{}' is to {}: {}", name,
                    store::ToString(target), found.error().message);
    }
    target.version = found->number;
  }
  Result<Document> document = Parse(store, offer, candidate);
  if (!document && document.error().kind == ErrorKind::kIo)
    return std::unexpected(document.error());
  if (!document) {
    return Refuse(
        document.error().kind == ErrorKind::kLimit ? Code::kTooLarge : Code::kInvalidSchema,
        "Invalid schema: {}", document.error().message);
  }
  candidate.document = *std::move(document);
  return candidate;
}

Reply<std::optional<store::Version>> FindOffered(const store::Store& store,
                                                 const store::Subject& subject,
                                                 const Candidate& candidate, Deleted deleted) {
  WEIR_ASSIGN_OR_RETURN(auto equal,
                        FindEqualVersion(store, subject, candidate, deleted == Deleted::kShown));
  if (equal || candidate.document.format != SchemaFormat::kProtobuf) return equal;
  const Result<std::string> wanted = Compiled(store, AsVersion(candidate));
  if (!wanted) return std::nullopt;
  const std::vector<int> numbers = VersionsOf(subject, deleted);
  for (const int number : std::views::reverse(numbers)) {
    WEIR_ASSIGN_OR_RETURN(store::Version stored, store.Read(subject, number));
    if (stored.format == "protobuf" && stored.dependencies == candidate.dependencies &&
        Compiled(store, stored) == *wanted) {
      return stored;
    }
  }
  return std::nullopt;
}

}  // namespace weir::hub::confluent
