// Reading a store. To change one, see writer.h.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "store/reference.h"

namespace weir::store {

class Snapshot;

inline constexpr std::string_view kDefaultMode = "BACKWARD";

struct Subject {
  std::string context;
  std::string name;
  std::string platform;
  std::string mode;           // a registry's compatibility mode, as subject.json spells it
  std::string folder;         // from the root of the repository
  std::vector<int> versions;  // ascending; empty only if the subject is not stored yet
  Json settings;              // all of subject.json

  // With its context, unless that is the default one or the platform's own.
  std::string DisplayName() const;
};

struct Version {
  Subject subject;
  int number = 0;
  int id = 0;
  std::string format;  // "avro", "iceberg" or "spark"
  std::string text;    // the source's own form, in UTF-8
  std::string path;    // of the schema's file, from the root of the repository
  Json metadata;       // metadata.json, with the current values of subject.json laid over it
};

// The store as it was committed when it was opened: edits in the working tree do not show, and
// neither do later commits. For use by one thread at a time.
class Store {
 public:
  // Opens the store that encloses `folder`; if that is empty, the one that encloses the current
  // folder. kNotFound if there is none.
  static Result<Store> Open(const std::filesystem::path& folder);

  // The root of the repository.
  std::filesystem::path root() const;

  // By name, then context.
  Result<std::vector<Subject>> Subjects() const;

  // The subjects that `reference` may mean: at most one if it has a context.
  Result<std::vector<Subject>> Candidates(const Reference& reference) const;

  // kNotFound for an unknown subject or version; kInvalid if the context is needed and left out.
  Result<Version> Resolve(const Reference& reference) const;

  Result<Version> Read(const Subject& subject, int number) const;

 private:
  friend class Writer;

  explicit Store(std::shared_ptr<Snapshot> files) : files_(std::move(files)) {}

  // Fails unless the repository holds a store of a format that this build knows.
  Status CheckFormat() const;

  std::shared_ptr<Snapshot> files_;
};

// The error for a name that several contexts hold.
std::unexpected<Error> Ambiguous(const std::vector<Subject>& candidates);

}  // namespace weir::store
