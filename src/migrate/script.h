// The text of a migration, and the warnings that go with it.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_set>

#include "migrate/plan.h"

namespace weir::migrate {

class Script {
 public:
  // `comment_mark` is "--" or "#".
  Script(std::string_view comment_mark, bool allows_loss)
      : mark_(comment_mark), allows_loss_(allows_loss) {}

  bool allows_loss() const { return allows_loss_; }
  bool has_statements() const { return has_statements_; }

  // `statement` has no semicolon. If it is part of a step that loses data, and that is not allowed,
  // each of its lines becomes a comment.
  void Add(std::string_view statement, bool is_lossy = false);
  // The same, unless it has run already.
  void AddOnce(const std::string& statement, bool is_lossy = false);

  // A warning, and a comment of one line.
  void Warn(Finding finding);
  void Unsupported(const std::string& path, std::string detail);
  // Warns of each place at or beneath `change` where values are lost.
  void WarnOfLosses(const Change& change);
  // Warns of each place at or beneath `change` whose values someone has to look after.
  void WarnOfValues(const Change& change);

  Migration Finish() && { return std::move(migration_); }

 private:
  void Loses(const std::string& path, std::string_view what);
  // Whether JSON that was written for one type suits the other.
  bool HaveOneShape(const Type& a, const Type& b);

  std::string_view mark_;
  bool allows_loss_;
  bool has_statements_ = false;
  std::unordered_set<std::string> done_;
  std::map<std::pair<const Type*, const Type*>, bool> shapes_;  // types may be shared
  Migration migration_;
};

}  // namespace weir::migrate
