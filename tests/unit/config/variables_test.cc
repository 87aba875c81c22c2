#include "config/variables.h"

#include <gmock/gmock.h>

#include "support/results.h"

namespace weir {
namespace {

using testing::ErrorOf;
using ::testing::HasSubstr;
using testing::Must;

TEST(Variables, ExpandOnceAndOnlyWhereAllowed) {
  setenv("WEIR_TEST_A", "${WEIR_TEST_B}\n", 1);
  setenv("WEIR_TEST_EMPTY", "", 1);
  EXPECT_EQ(Must(ExpandVariables("$5 $${x} <${WEIR_TEST_A}>", "WEIR_TEST_")),
            "$5 ${x} <${WEIR_TEST_B}>");
  EXPECT_THAT(Must(VariablesIn("${A}$${B}${C_1}")), ::testing::ElementsAre("A", "C_1"));
  EXPECT_EQ(ErrorOf(ExpandVariables("${WEIR_TEST_B}")), "the variable WEIR_TEST_B is not set");
  EXPECT_EQ(ErrorOf(ExpandVariables("${WEIR_TEST_EMPTY}")),
            "the variable WEIR_TEST_EMPTY is empty");
  EXPECT_THAT(ErrorOf(ExpandVariables("${WEIR_TEST_A}", "WEIR_SOURCE_")),
              HasSubstr("WEIR_SOURCE_*"));
  EXPECT_THAT(ErrorOf(ExpandVariables("${WEIR_SECRET_KEY_PII}")), HasSubstr("never sent"));
  for (const char* text : {"${", "${}", "${1A}", "${A:-b}"})
    EXPECT_FALSE(VariablesIn(text)) << text;
}

}  // namespace
}  // namespace weir
