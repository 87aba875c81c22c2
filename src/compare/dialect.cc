#include "compare/dialect.h"

namespace weir {
namespace {

Dialect Within(std::string_view format) {
  using enum Dialect::Table;
  if (format == "avro") return {.has_wire = true, .rescales = false};
  if (format == "protobuf") return {.rescales = false, .ids_decide = true, .fills_missing = true};
  if (format == "iceberg") return {.rescales = false, .ids_decide = true, .table = kIceberg};
  if (format == "spark") return {.ids_decide = true, .ignores_case = true, .table = kDelta};
  return {};
}

Dialect Across(std::string_view a, std::string_view b) {
  const auto has_keys = [](std::string_view format) {
    return format.starts_with("sql") || format == "odcs" || format == "iceberg";
  };
  // Protobuf numbers the fields of each message anew.
  return {.shares_ids = a != "protobuf" && b != "protobuf",
          .has_keys = has_keys(a) && has_keys(b),
          .is_one_format = false};
}

}  // namespace

Dialect Dialect::Between(const Schema& a, const Schema& b, Naming naming) {
  Dialect dialect = a.format == b.format ? Within(a.format) : Across(a.format, b.format);
  dialect.naming = naming;
  return dialect;
}

}  // namespace weir
