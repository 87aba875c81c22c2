// Private to judge.cc, which pairs the types of two files, and members.cc, which compares a pair.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "compare/common/judge.h"
#include "compare/common/pair_walk.h"
#include "compare/protobuf/file_index.h"

namespace weir::protobuf {

class Examiner {
 public:
  explicit Examiner(const Trial& trial);

  std::vector<Obstacle> Run() &&;

 private:
  using Step = PairWalk<Declared>::Step;
  using Pair = std::pair<const Declared*, const Declared*>;
  // A field that holds a message.
  struct Use {
    Pair held;
    std::string path;
    const Step* step;
  };

  void CompareFiles(const Declared* written_root);
  void Walk();
  void BlameUsers();

  // In members.cc.
  void CompareEnums();
  void CompareMessages();
  void CompareOneofs();
  void CompareFields(const Json& written, const Json& read, const std::string& path);
  // Returns whether the two are of one kind, and encoded alike.
  bool CompareValues(const Json& written, const Json& read, const std::string& path);
  bool CompareScalars(const Json& written, const Json& read, const std::string& path);
  // Either may be null.
  std::string PathOf(const Json* written, const Json* read) const;

  // What a registry refuses, if it looks there.
  void Refuse(std::string_view rule, std::string path, std::string detail);
  // What it lets through.
  void Flag(std::string_view rule, std::string path, std::string detail);

  const Trial& trial_;
  const std::string_view writer_side_;
  const std::string_view reader_side_;
  const FileIndex writer_;
  const FileIndex reader_;
  PairWalk<Declared> walk_;
  const Step* step_ = nullptr;
  bool registry_looks_ = true;  // not at extensions, nor at what only they hold
  bool in_extension_ = false;
  std::map<Pair, std::vector<Use>> uses_;  // by what they hold
  std::vector<Use> extension_uses_;
  std::vector<Pair> refused_;
  std::vector<Obstacle> obstacles_;
};

}  // namespace weir::protobuf
