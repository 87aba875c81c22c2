#include "hub/confluent/terms.h"

#include <algorithm>

namespace weir::hub::confluent {

Reply<store::Scope> ParseScope(std::string_view text, std::string_view context) {
  std::string qualified(text);
  if (!text.starts_with(":.")) qualified = Format(":.{}:{}", context, text);
  if (qualified.find(':', 2) == std::string::npos) qualified += ':';
  if (qualified == ":.__GLOBAL:") return store::Scope();
  // The store's parser wants a subject.
  const bool is_context = qualified.find(':', 2) == qualified.size() - 1;
  const Result<store::Reference> name =
      store::ParseSubjectName(qualified + (is_context ? "s" : ""));
  if (!name) return Refuse(Code::kInvalidSubject, "{}", name.error().message);
  if (name->context == "__GLOBAL" || name->subject == "__GLOBAL" || name->subject == "__EMPTY") {
    return Refuse(Code::kInvalidSubject, "the name '{}' is reserved", text);
  }
  return store::Scope{name->context, is_context ? "" : name->subject};
}

Reply<store::Scope> ParseSubject(std::string_view text, std::string_view context) {
  Reply<store::Scope> scope = ParseScope(text, context);
  if (!scope || !scope->subject.empty()) return scope;
  return Refuse(Code::kInvalidSubject, "'{}' names no subject", text);
}

std::string SubjectName(std::string_view context, std::string_view subject) {
  if (context == store::kDefaultContext) return std::string(subject);
  return Format(":.{}:{}", context, subject);
}

std::string SubjectName(const store::Subject& subject) {
  return SubjectName(subject.context, subject.name);
}

std::string ContextName(std::string_view context) {
  return context == store::kDefaultContext ? "." : Format(".{}", context);
}

std::string ScopeName(const store::Scope& scope) {
  if (!scope.context) return "the registry";
  if (scope.subject.empty()) return Format("the context {}", *scope.context);
  return SubjectName(*scope.context, scope.subject);
}

std::string_view SchemaType(std::string_view format) {
  if (format == "avro") return "AVRO";
  if (format == "protobuf") return "PROTOBUF";
  return format == "jsonschema" ? "JSON" : "";
}

}  // namespace weir::hub::confluent
