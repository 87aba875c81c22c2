// A schema that came in a request. What it refers to is sought in the store, and nowhere else.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hub/register_version.h"
#include "hub/schema_source.h"
#include "hub/service/submit.h"

namespace weir::hub {

struct PostedSchema {
  std::optional<store::Reference> stored;  // in place of the next four
  std::string text;
  std::optional<SchemaFormat> format;         // if absent, detected
  std::string dialect;                        // of SQL; if empty, guessed
  std::vector<store::Dependency> references;  // context and version may be left out
  std::string name;                           // one named type of it; if empty, the whole
};

// `label` stands for it in messages.
Result<SchemaSource> LoadPosted(const store::Store& store, const PostedSchema& posted,
                                const std::string& label);

// The version that first held the same content. kNotFound if none does.
Result<store::Version> FindPosted(const store::Store& store, const PostedSchema& posted);

struct PostedVersion {
  store::Reference subject;
  PostedSchema schema;
  std::optional<Mode> mode;  // the subject's from now on
  std::optional<int> reserved_id;
  Json metadata = Json::Object();  // its tags and governance become the subject's
};

struct Addition {
  Submission submission;
  Registration registration;  // without a version, if it is refused
};

Result<Addition> AddPosted(const Submitter& by, const PostedVersion& posted);

// What AddPosted would do now. It takes no lock, writes nothing and raises no alert.
Result<Addition> TryPosted(const Submitter& by, const PostedVersion& posted);

}  // namespace weir::hub
