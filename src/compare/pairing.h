// Which field, table or type of one schema is which of the other.
#pragma once

#include <string>
#include <vector>

#include "compare/dialect.h"
#include "compare/sides.h"
#include "schema/schema.h"

namespace weir {

// Equal for names that `naming` does not tell apart.
std::string NameKey(const std::string& name, Naming naming);

// For each of the reader's fields, the writer's that it takes its value from, or null.
std::vector<const Field*> SourcesOf(const StructType& reader, const StructType& writer,
                                    Dialect dialect);

struct FieldPair {
  Sides<Field> fields;
  // What NEW's field reads from OLD, and OLD's from NEW. Unless a name was changed, they are
  // `fields` again.
  Sides<Field> sources;
};

// Every field of either side once: NEW's in their order, then those that were removed.
std::vector<FieldPair> PairUp(Sides<StructType> structs, Dialect dialect);

// The tables or types of a file as fields, named by their keys in Schema::parts. Then come those
// that `other` lists, and this file only nests or imports.
StructType PartsOf(const Schema& schema, const Schema& other);
// As PairUp, for two results of PartsOf. Between two formats a short name is enough.
std::vector<Sides<Field>> PairParts(Sides<StructType> parts, Dialect dialect);

}  // namespace weir
