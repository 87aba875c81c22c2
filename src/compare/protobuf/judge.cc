#include "compare/protobuf/judge.h"

#include <set>

#include "compare/protobuf/examiner.h"
#include "compare/protobuf/rules.h"
#include "formats/protobuf/syntax.h"

namespace weir::protobuf {
namespace {

std::string PackageText(const FileIndex& file) {
  return file.package().empty() ? "no package" : "package " + file.package();
}

Result<std::vector<Obstacle>> FindObstacles(const Trial& trial) { return Examiner(trial).Run(); }

}  // namespace

Examiner::Examiner(const Trial& trial)
    : trial_(trial),
      writer_side_(trial.writer_side()),
      reader_side_(trial.reader_side()),
      writer_(trial.writer.source),
      reader_(trial.reader.source) {}

std::vector<Obstacle> Examiner::Run() && {
  if (writer_.package() != reader_.package()) {
    Refuse("package_changed", "",
           Format("{} has {}, and {} has {}", writer_side_, PackageText(writer_), reader_side_,
                  PackageText(reader_)));
  }
  const bool has_parts = !trial_.writer.schema.parts.empty() || !trial_.reader.schema.parts.empty();
  const Declared* written = has_parts ? nullptr : writer_.Find(trial_.writer.schema.name);
  const Declared* read = has_parts ? nullptr : reader_.Find(trial_.reader.schema.name);
  const bool has_roots = written != nullptr && read != nullptr;
  const bool roots_match = has_roots && reader_.Counterpart(*written) == read;
  if (roots_match) walk_.Add(*written, *read, "", nullptr);
  Walk();
  // Roots that leave other messages out were chosen by name.
  const bool is_narrowed =
      roots_match && !(writer_.IsAllUnder(*written) && reader_.IsAllUnder(*read));
  if (!is_narrowed) CompareFiles(written);
  BlameUsers();

  registry_looks_ = false;
  for (const Use& use : std::exchange(extension_uses_, {})) {
    walk_.Add(*use.held.first, *use.held.second, use.path, use.step);
  }
  Walk();
  return std::move(obstacles_);
}

// Top-level messages come first, so that what they hold goes by the paths of their fields.
void Examiner::CompareFiles(const Declared* written_root) {
  const bool has_root = written_root != nullptr;
  for (const bool top_level : {true, false}) {
    for (const Declared& written : writer_.types()) {
      const bool is_part = written.is_own && !written.is_enum && !written.local_name.contains('.');
      if (is_part != top_level) continue;
      const Declared* read = reader_.Counterpart(written);
      if (read == nullptr) {
        const Declared* outer = writer_.Find(ScopeOf(written.name));
        const bool went_with_outer = outer != nullptr && reader_.Counterpart(*outer) == nullptr;
        if (!written.is_own || written.is_enum || went_with_outer) continue;
        step_ = nullptr;
        Refuse("message_removed", std::string(&written == written_root ? "" : written.name),
               Format("{} lacks {}'s message {}", reader_side_, writer_side_, written.local_name));
      } else if ((is_part && !has_root) || !walk_.Has(written, *read)) {
        const Declared& newer = trial_.direction == Direction::kBackward ? *read : written;
        if (written.is_own) {
          walk_.Add(written, *read, std::string(newer.name), nullptr);
        } else if (!written.members.empty() && IsExtension(*written.members.front())) {
          extension_uses_.push_back({{&written, read}, std::string(newer.name), nullptr});
        }
        if (!top_level) Walk();
      }
    }
    Walk();
  }
}

void Examiner::Walk() {
  while ((step_ = walk_.Next()) != nullptr) {
    if (step_->writer->is_enum) {
      CompareEnums();
    } else {
      CompareMessages();
    }
  }
}

// A registry lays what it refuses in an imported message at each field that holds it.
void Examiner::BlameUsers() {
  for (std::set<Pair> blamed; !refused_.empty();) {
    const Pair held = refused_.back();
    refused_.pop_back();
    if ((held.first->is_own && held.second->is_own) || !blamed.insert(held).second) continue;
    for (const Use& use : uses_[held]) {
      step_ = use.step;
      Refuse("field_named_type_changed", use.path,
             Format("{}'s {} cannot read {}'s", reader_side_, held.second->name, writer_side_));
    }
  }
}

void Examiner::Refuse(std::string_view rule, std::string path, std::string detail) {
  const bool on_wire = registry_looks_ && !in_extension_;
  if (on_wire && step_ != nullptr) refused_.emplace_back(step_->writer, step_->reader);
  obstacles_.push_back({RuleNamed(rule), std::move(path), std::move(detail), on_wire});
}

void Examiner::Flag(std::string_view rule, std::string path, std::string detail) {
  obstacles_.push_back({RuleNamed(rule), std::move(path), std::move(detail), false});
}

Judge MakeJudge() { return {.format = "protobuf", .rules = Rules(), .obstacles = FindObstacles}; }

}  // namespace weir::protobuf
