// Reading a source as it is now. It holds no lock, and writes nothing.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "connectors/connectors.h"
#include "store/store.h"

namespace weir::hub {

// Of subject.json: what the source said of the subject when it was last recorded. docs/store.md
// has its members.
inline constexpr std::string_view kDiscoveryKey = "discovery";

// A source's own change mark, and the version that stood for the table then.
struct Mark {
  std::string text;
  int version = 0;
};
using Marks = std::map<std::string, Mark>;  // by subject

struct SurveyRequest {
  Source source;                    // no registry
  std::vector<std::string> within;  // patterns that narrow the source's own
  std::vector<std::string> named;   // subjects; if there are any, only these
  Marks marks;                      // empty for a full scan
  bool is_untrusted = false;        // see connectors::AccessOptions
  // May be null. Its error ends the scan.
  std::function<Status(size_t done, size_t expected)> progress;
};

struct Unread {
  std::string name;  // a subject's, or a whole catalog's or schema's
  std::string reason;
};

struct Survey {
  Source source;
  std::string origin;
  std::string commit;  // of the store when the scan began
  // The platform's subjects in the source's context when the scan began, by name.
  std::map<std::string, store::Subject> stored;
  std::vector<connectors::SourceObject> objects;
  std::vector<std::string> skipped;  // for their marks
  std::vector<std::string> gone;     // stored, of this source, and no longer there
  std::vector<Unread> unread;
  std::vector<std::string> warnings;

  // For people: the source's name, or else its origin.
  const std::string& label() const { return source.name.empty() ? origin : source.name; }
  // Whether a subject was last recorded from this source.
  bool Owns(const store::Subject& subject) const;
};

// An error means that the source could not be read to its end.
Result<Survey> SurveySource(const store::Store& store, const SurveyRequest& request);

// An object's text as it is stored, and that as a schema. `importer` may be null.
std::string StoredText(const connectors::SourceObject& object);
Result<Document> ParseObject(const connectors::SourceObject& object, Importer* importer = nullptr);

}  // namespace weir::hub
