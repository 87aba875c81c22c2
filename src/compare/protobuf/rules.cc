#include "compare/protobuf/rules.h"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace weir::protobuf {
namespace {

constexpr auto kRules = std::to_array<CompatibilityRule>({
    // What a registry refuses.
    {"package_changed", "The files are of different packages.",
     "Keep the package, or register the new one under a subject of its own."},
    {"message_removed", "The reader lacks a message of the writer's. A rename is a removal.",
     "Keep the message under its name, and mark it deprecated.",
     "Upgrade readers first, under mode BACKWARD, or define the new message in an imported file."},
    {"required_field_added", "The reader requires a field that the writer lacks.",
     "Make the new field optional.",
     "Keep the field: old readers refuse a message that lacks a required one."},
    {"required_field_removed", "The reader lacks a field that the writer requires.",
     "Keep the field, and mark it deprecated.", "Make the new field optional."},
    {"field_kind_changed", "A field changes among a scalar, a message and a map.",
     "Reserve the number, and give the new type a field with a new one."},
    {"field_scalar_kind_changed", "A field changes to a scalar that is encoded in another way.",
     "Reserve the number, and give the new type a field with a new one."},
    {"field_named_type_changed",
     "A field holds a message of another name, or an imported one that has changed incompatibly.",
     "Keep the message's name and its fields, or give the new message a field with a new number."},
    {"field_numeric_label_changed",
     "A number, boolean or enum changes among `optional`, `required` and `repeated`.",
     "Keep the label, and add a field with a new number for the other."},
    {"oneof_field_removed", "A oneof of the reader's lacks a member that the writer's has.",
     "Keep the member, and mark it deprecated.",
     "Upgrade readers first, under mode BACKWARD: old ones see the oneof as not set."},
    {"multiple_fields_moved_to_oneof",
     "Several fields that the writer may set together are in one oneof of the reader's.",
     "Keep the fields apart, and give the oneof new fields.",
     "Keep the fields in their oneof: old readers keep only one of them."},
    {"field_moved_to_existing_oneof",
     "A oneof of the reader's joins a oneof of the writer's with another field or oneof.",
     "Leave the field where it was, and give the oneof a new member.",
     "Keep the field in its oneof: old readers keep only one of its members."},

    // What it lets through.
    {"field_number_changed", "A field keeps its name and changes its number.",
     "Give the field its old number back: data holds numbers, not names."},
    {"field_range_narrowed",
     "The reader's integer, boolean or closed enum holds only some of the writer's values.",
     "Keep the wider type.", "Upgrade every reader before writing the wider type."},
    {"field_bytes_read_as_string", "The reader has a string where the writer has bytes.",
     "Keep bytes: a value that is not UTF-8 makes the whole message unreadable.",
     "Upgrade every reader before writing bytes that are not UTF-8."},
    {"field_repeated_read_as_single", "The reader has one value where the writer has a list.",
     "Keep the field repeated, and add a field with a new number for the single value.",
     "Add a repeated field with a new number: old readers keep one value at most."},
    {"field_made_required", "The reader requires a field that the writer may leave out.",
     "Keep the field optional.", "Keep writing the field until no reader requires it."},
    {"field_encoding_changed", "A field changes between a message and a group.",
     "Keep the encoding, or give the other one a field with a new number."},
    {"field_default_changed", "A field that is not set stands for another value.",
     "Keep the default, or an enum's first constant, and write the other value explicitly."},
    {"enum_const_removed", "The reader's enum is closed, and lacks a number of the writer's.",
     "Keep the constant, and mark it deprecated.",
     "Upgrade every reader before writing the new constant: old ones see the field as not set."},
    {"enum_const_renumbered", "An enum's constant keeps its name and changes its number.",
     "Give the constant its old number back: data holds numbers, not names."},
});

}  // namespace

std::span<const CompatibilityRule> Rules() { return kRules; }

const CompatibilityRule* RuleNamed(std::string_view id) {
  const auto* const found = std::ranges::find(kRules, id, &CompatibilityRule::id);
  if (found == kRules.end()) std::abort();
  return found;
}

}  // namespace weir::protobuf
