// Arrow's JSON reader fails a whole block for one value of another kind, so each line is parsed on
// its own. A first pass finds the keys, which stand for a header.
#include <arrow/array/builder_base.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "base/limits.h"
#include "base/text.h"
#include "data/column_types.h"
#include "data/or_throw.h"
#include "data/scan.h"
#include "data/source.h"
#include "data/text_blocks.h"
#include "data/value_reader.h"

namespace weir::data {
namespace {

Status ForEachObject(const TextBlock& block, const std::function<Status(const Json&)>& visit) {
  std::string_view rest = block.text;
  for (int64_t number = block.first_line; !rest.empty(); ++number) {
    const std::string_view line = Trim(TakeLine(rest));
    if (line.empty()) continue;
    const Result<Json> object = ParseJson(line);
    if (!object && object.error().kind == ErrorKind::kLimit) {
      return Fail(ErrorKind::kLimit, "line {}: nested beyond the limit of {} levels", number,
                  kMaxNesting);
    }
    // The parser's own message may quote a number or a key.
    if (!object || !object->is_object()) {
      return Invalid("line {}: {}; JSON Lines has one whole object on each line", number,
                     object ? Format("this is {}", object->KindName())
                            : "not valid JSON, or a key is repeated");
    }
    if (const Status status = visit(*object); !status) return In(Format("line {}", number), status);
  }
  return {};
}

using MembersByParent = std::map<const Property*, Members>;

// Adds the keys of `value`, as far down as the contract lists properties.
void Survey(const Json& value, const Property& property, bool is_row, MembersByParent& indexed,
            SeenKeys& seen) {
  if (const Property* content = ContentOf(&property)) {
    for (const Json& item : value.items()) Survey(item, *content, false, indexed, seen);
    if (property.entry.empty()) return;
    for (const Json::Member& entry : value.members()) {
      Survey(entry.value, *content, false, indexed, seen);
    }
  } else if (is_row || !property.properties.empty()) {
    for (const auto& [key, inner] : value.members()) {
      SeenKeys& member = seen.members[ToLower(key)];
      if (member.spelling.empty()) member.spelling = key;
      if (!inner.is_object() && !inner.is_array()) continue;
      const Members& listed = indexed.try_emplace(&property, &property).first->second;
      if (const Property* known = listed.Find(key)) Survey(inner, *known, false, indexed, member);
    }
  }
}

// Returns the number of keys that `into` gained.
size_t Merge(const SeenKeys& from, SeenKeys& into) {
  size_t gained = 0;
  for (const auto& [key, member] : from.members) {
    const auto [at, is_new] = into.members.try_emplace(key, member.spelling);
    at->second.spelling = std::min(at->second.spelling, member.spelling);
    gained += Merge(member, at->second) + (is_new ? 1 : 0);
  }
  return gained;
}

class JsonSource : public Source {
 public:
  explicit JsonSource(DataFile file) : file_(std::move(file)) {}

  Status Open(const Property& object, const Pace& pace) {
    WEIR_ASSIGN_OR_RETURN(const SeenKeys seen, FindKeys(object, pace));
    schema_ = arrow::schema(FieldsFor(object, &seen));
    const Members members(&object);
    for (const auto& field : schema_->fields()) {
      WEIR_ASSIGN_OR_RETURN(ValueReader reader,
                            ValueReader::Make(*field, members.Find(field->name()), {}));
      columns_[ToLower(field->name())] = static_cast<int>(readers_.size());
      readers_.push_back(std::move(reader));
    }
    return {};
  }

  NextPart Start(const Pass&, int) const override {
    return TextBlocks(file_, WholeLines).IntoParts(decode_);
  }

 private:
  Result<SeenKeys> FindKeys(const Property& object, const Pace& pace) {
    std::mutex mutex;
    SeenKeys all;
    size_t count = 0;
    decode_ = [&](const TextBlock& block) -> Result<Batch> {
      SeenKeys seen;
      MembersByParent indexed;
      WEIR_RETURN_IF_ERROR(ForEachObject(block, [&](const Json& row) {
        Survey(row, object, true, indexed, seen);
        return Status();
      }));
      const std::lock_guard lock(mutex);
      count += Merge(seen, all);
      if (count <= kMaxFields) return Batch();
      return Fail(ErrorKind::kLimit, "more keys than the limit of {}", kMaxFields);
    };
    const Status status = Scan(*this, {.stage = "finding columns"}, pace, nullptr);
    decode_ = [this](const TextBlock& block) { return Decode(block); };
    WEIR_RETURN_IF_ERROR(status);
    return all;
  }

  Result<Batch> Decode(const TextBlock& block) const {
    std::vector<std::unique_ptr<arrow::ArrayBuilder>> builders;
    for (const auto& field : schema_->fields()) {
      builders.push_back(OrThrow(arrow::MakeBuilder(field->type())));
    }
    Batch batch{.first_id = block.first_line};
    int64_t rows = 0;
    WEIR_RETURN_IF_ERROR(ForEachObject(block, [&](const Json& object) -> Status {
      for (const auto& [key, value] : object.members()) {
        const auto found = columns_.find(ToLower(key));
        if (found == columns_.end()) return Invalid("the file changed while it was read");
        const int i = found->second;
        if (builders[i]->length() > rows) return Invalid("the key '{}' is there twice", key);
        if (!readers_[i].AppendJson(value, *builders[i])) batch.unfit.push_back({rows, i, value});
      }
      for (const auto& builder : builders) {
        if (builder->length() == rows) OrThrow(builder->AppendNull());
      }
      ++rows;
      return {};
    }));
    std::ranges::stable_sort(batch.unfit, {}, &Unfit::column);
    arrow::ArrayVector columns;
    for (const auto& builder : builders) columns.push_back(OrThrow(builder->Finish()));
    batch.rows = arrow::RecordBatch::Make(schema_, rows, columns);
    return batch;
  }

  DataFile file_;
  std::function<Result<Batch>(const TextBlock&)> decode_;
  std::unordered_map<std::string, int> columns_;  // by name, in lower case
  std::vector<ValueReader> readers_;
};

}  // namespace

Result<std::unique_ptr<Source>> OpenJsonLines(const DataFile& file, const Property& object,
                                              const Pace& pace) {
  auto source = std::make_unique<JsonSource>(file);
  WEIR_RETURN_IF_ERROR(source->Open(object, pace));
  return source;
}

}  // namespace weir::data
