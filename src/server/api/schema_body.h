// How a body gives a schema.
#pragma once

#include "config/section.h"
#include "hub/service/posted_schema.h"
#include "server/http/message.h"

namespace weir::server::api {

// From the keys stored, schema, format, dialect, name and references, as far as `body` has them.
Result<hub::PostedSchema> ReadPostedSchema(const Section& body);

// From {context}/{subject}/{version}.
Result<store::Reference> VersionInPath(const Request& request);

// The value of `key` as `choices` spell it; empty if it is absent.
Result<std::string> ReadChoice(const Section& body, std::string_view key,
                               const std::vector<std::string>& choices);

// From 1 up; nothing if it is absent.
Result<std::optional<int>> ReadNumber(const Section& body, std::string_view key);

// A text, or a JSON document that stands for its own text.
Result<std::string> ReadDocument(const Section& body, std::string_view key);

}  // namespace weir::server::api
