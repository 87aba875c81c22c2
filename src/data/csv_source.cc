// Arrow splits rows into cells. Its converters would fail a whole block for one bad value, so
// ValueReader takes their place.
#include <arrow/array/builder_base.h>
#include <arrow/buffer.h>
#include <arrow/csv/chunker.h>
#include <arrow/csv/parser.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "data/column_types.h"
#include "data/csv_header.h"
#include "data/or_throw.h"
#include "data/source.h"
#include "data/text_blocks.h"
#include "data/value_reader.h"

namespace weir::data {
namespace {

arrow::csv::ParseOptions Syntax(char delimiter) {
  return {.delimiter = delimiter, .newlines_in_values = true};
}

// One block's cells. Rows are numbered from 0, without the empty lines.
class Cells {
 public:
  Cells(const TextBlock& block, const CsvHeader& header) : block_(block), header_(header) {}

  Status Parse(int32_t max_rows = std::numeric_limits<int32_t>::max()) {
    Status ragged;
    arrow::csv::ParseOptions syntax = Syntax(header_.delimiter);
    syntax.invalid_row_handler = [&](const arrow::csv::InvalidRow& row) {
      if (IsBlankRow(row.text, header_.delimiter)) return arrow::csv::InvalidRowResult::Skip;
      ragged = Invalid("line {}: the header has {} fields, but this row has {}{}",
                       LineAt(row.text.data() - block_.text.data()), row.expected_columns,
                       row.actual_columns,
                       row.actual_columns > row.expected_columns
                           ? "; put quotes around a value that holds the delimiter"
                           : "; complete or remove it");
      return arrow::csv::InvalidRowResult::Error;
    };
    parser_.emplace(syntax, static_cast<int32_t>(header_.names.size()), -1, max_rows);
    // Arrow's own message would quote the row.
    if (parser_->Parse(block_.text, &parsed_bytes_).ok() || !ragged) return ragged;
    return Invalid("from line {}: not valid CSV", block_.first_line);
  }

  int32_t rows() const { return parser_->num_rows(); }

  // `visit` takes the row, the text and whether it was quoted.
  template <typename Visit>
  void ForEach(size_t column, Visit visit) const {
    int32_t row = 0;
    OrThrow(parser_->VisitColumn(
        static_cast<int32_t>(column), [&](const uint8_t* bytes, uint32_t size, bool quoted) {
          visit(row++, std::string_view(reinterpret_cast<const char*>(bytes), size), quoted);
          return arrow::Status::OK();
        }));
  }

  // Whether each row holds anything. An empty string does, unless all of several cells are so.
  std::vector<uint8_t> Filled() const {
    std::vector<uint8_t> filled(rows());
    std::vector<uint8_t> starts_quoted(rows());
    for (size_t i = 0; i < header_.names.size() && std::ranges::contains(filled, 0); ++i) {
      ForEach(i, [&](int32_t row, std::string_view text, bool quoted) {
        if (i == 0) starts_quoted[row] = quoted && header_.names.size() > 1;
        filled[row] = filled[row] || quoted != (starts_quoted[row] != 0) || !Trim(text).empty();
      });
    }
    return filled;
  }

  // The line that a row ends on.
  int64_t LineOf(int32_t row) const {
    Cells before(block_, header_);
    return before.Parse(row + 1) ? LineAt(before.parsed_bytes_) - 1 : block_.first_line;
  }

 private:
  int64_t LineAt(size_t offset) const {
    return block_.first_line + CountLines(std::string_view(block_.text).substr(0, offset));
  }

  const TextBlock& block_;
  const CsvHeader& header_;
  std::optional<arrow::csv::BlockParser> parser_;
  uint32_t parsed_bytes_ = 0;
};

class CsvSource : public Source {
 public:
  CsvSource(DataFile file, CsvOptions options)
      : file_(std::move(file)), options_(std::move(options)) {}

  Status Open(const Property& object) {
    WEIR_ASSIGN_OR_RETURN(const auto start, TextBlocks(file_, WholeLines).Next());
    if (!start) return Invalid("the file is empty; it needs at least a header");
    Result<CsvHeader> header = FindHeader(start->text, object, options_.delimiter);
    if (!header || !IsUtf8(Join(header->names, ""))) WEIR_RETURN_IF_ERROR(CheckEncoding(*start));
    WEIR_ASSIGN_OR_RETURN(header_, std::move(header));
    if (header_.title_lines > 0) {
      warnings_.push_back(
          Format("the header is on line {}; the text above it was passed over", header_.line));
    }
    const Members members(&object);
    ChooseColumns(object, members);
    TextStyle style{.numbers = {options_.decimal_mark, true, header_.delimiter != ';'},
                    .date_order = options_.date_order,
                    .hex_binary = true};
    if (style.numbers.mark == 0) style.numbers.mark = MarkOfFirstRows();
    for (const auto& field : schema_->fields()) {
      WEIR_ASSIGN_OR_RETURN(ValueReader reader,
                            ValueReader::Make(*field, members.Find(field->name()), style));
      readers_.push_back(std::move(reader));
    }
    return {};
  }

  NextPart Start(const Pass&, int) const override {
    return Blocks().IntoParts([this](const TextBlock& block) { return Decode(block); });
  }

 private:
  // In the contract's order, and then the others.
  void ChooseColumns(const Property& object, const Members& members) {
    std::vector<std::ptrdiff_t> ranks;
    for (size_t i = 0; i < header_.names.size(); ++i) {
      (header_.names[i].empty() ? nameless_ : positions_).push_back(i);
      const Property* property = members.Find(header_.names[i]);
      ranks.push_back(property ? property - object.properties.data()
                               : std::ssize(object.properties));
    }
    std::ranges::stable_sort(positions_, {}, [&](size_t position) { return ranks[position]; });
    arrow::FieldVector fields;
    for (const size_t position : positions_) {
      fields.push_back(ranks[position] < std::ssize(object.properties)
                           ? FieldFor(object.properties[ranks[position]], nullptr)
                           : arrow::field(header_.names[position], arrow::utf8()));
    }
    schema_ = arrow::schema(fields);
  }

  TextBlocks Blocks() const {
    const auto cut = [syntax = Syntax(header_.delimiter)](std::string_view text) {
      std::shared_ptr<arrow::Buffer> whole;
      std::shared_ptr<arrow::Buffer> rest;
      OrThrow(arrow::csv::MakeChunker(syntax)->Process(std::make_shared<arrow::Buffer>(text),
                                                       &whole, &rest));
      return static_cast<size_t>(whole->size());
    };
    return {file_, cut, header_.line};
  }

  // The decimal mark of the first block's numbers, or 0 if they show none or both. Errors are left
  // for the pass to report.
  char MarkOfFirstRows() const {
    const Result<std::optional<TextBlock>> block = Blocks().Next();
    if (!block || !*block) return 0;
    Cells cells(**block, header_);
    if (!cells.Parse()) return 0;
    std::map<char, int> votes;
    for (int i = 0; i < schema_->num_fields(); ++i) {
      const arrow::Type::type id = schema_->field(i)->type()->id();
      if (!arrow::is_floating(id) && !arrow::is_decimal(id)) continue;
      cells.ForEach(positions_[i], [&](int32_t, std::string_view text, bool) {
        ++votes[EvidentMark(Trim(text))];
      });
    }
    if (votes['.'] == votes[',']) return 0;
    return votes['.'] > votes[','] ? '.' : ',';
  }

  Result<Batch> Decode(const TextBlock& block) const {
    Cells cells(block, header_);
    WEIR_RETURN_IF_ERROR(cells.Parse());
    WEIR_RETURN_IF_ERROR(CheckNameless(cells));
    const std::vector<uint8_t> filled = cells.Filled();
    Batch batch{.first_id = block.first_line};
    arrow::ArrayVector columns;
    for (int i = 0; i < schema_->num_fields(); ++i) {
      WEIR_ASSIGN_OR_RETURN(columns.emplace_back(), ReadColumn(cells, filled, i, batch.unfit));
    }
    batch.rows = arrow::RecordBatch::Make(schema_, std::ranges::count(filled, 1), columns);
    return batch;
  }

  // Spreadsheets leave columns without a name, which must then be empty.
  Status CheckNameless(const Cells& cells) const {
    for (const size_t position : nameless_) {
      std::optional<int32_t> first;
      cells.ForEach(position, [&](int32_t row, std::string_view text, bool) {
        if (!first && !Trim(text).empty()) first = row;
      });
      if (!first) continue;
      return Invalid("line {}: column {} has a value, but no name in the header",
                     cells.LineOf(*first), position + 1);
    }
    return {};
  }

  bool IsNull(std::string_view text, bool quoted, bool is_string) const {
    if (is_string && quoted) return false;
    if (!is_string) text = Trim(text);
    return text.empty() || std::ranges::contains(options_.nulls, text);
  }

  Result<std::shared_ptr<arrow::Array>> ReadColumn(const Cells& cells,
                                                   const std::vector<uint8_t>& filled, int column,
                                                   std::vector<Unfit>& unfit) const {
    const arrow::Field& field = *schema_->field(column);
    const bool is_string = field.type()->id() == arrow::Type::STRING;
    const auto builder = OrThrow(arrow::MakeBuilder(field.type()));
    OrThrow(builder->Reserve(cells.rows()));
    std::optional<int32_t> ambiguous;
    cells.ForEach(positions_[column], [&](int32_t row, std::string_view text, bool quoted) {
      if (!filled[row]) return;
      if (header_.is_padded && !quoted) text = Trim(text);
      if (IsNull(text, quoted, is_string)) return OrThrow(builder->AppendNull());
      const Reading reading = readers_[column].AppendText(text, *builder);
      if (reading == Reading::kUnfit) unfit.push_back({builder->length() - 1, column, text});
      if (reading == Reading::kAmbiguous && !ambiguous) ambiguous = row;
    });
    if (!ambiguous) return OrThrow(builder->Finish());
    return Invalid("line {}, column {}: {}", cells.LineOf(*ambiguous), field.name(),
                   readers_[column].is_temporal()
                       ? "the date is ambiguous, as 01/02/2024 is; give --date-order dmy or mdy"
                       : "the number is ambiguous, as 1.234 and 1,234 are; give --decimal point or "
                         "comma");
  }

  DataFile file_;
  CsvOptions options_;
  CsvHeader header_;
  std::vector<size_t> positions_;  // in a row, of each of the schema's columns
  std::vector<size_t> nameless_;
  std::vector<ValueReader> readers_;
};

}  // namespace

Result<std::unique_ptr<Source>> OpenCsv(const DataFile& file, const Property& object,
                                        const CsvOptions& options) {
  auto source = std::make_unique<CsvSource>(file, options);
  WEIR_RETURN_IF_ERROR(In(file.path.string(), source->Open(object)));
  return source;
}

}  // namespace weir::data
