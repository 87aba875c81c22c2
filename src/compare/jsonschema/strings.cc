#include "compare/jsonschema/strings.h"

#include <algorithm>
#include <array>

#include "base/code_points.h"
#include "compare/jsonschema/pattern_sampler.h"

namespace weir::jsonschema {
namespace {

constexpr size_t kLongest = size_t{1} << 20;
constexpr size_t kSamplesPerPattern = 48;
constexpr auto kFillers = std::to_array<std::string_view>({"x", "0", "A", "-", " ", "é"});

constexpr auto kFormats = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"date-time", "2000-01-01T00:00:00Z"},
    {"date", "2000-01-01"},
    {"time", "00:00:00Z"},
    {"duration", "P1D"},
    {"email", "x@example.com"},
    {"idn-email", "x@example.com"},
    {"hostname", "example.com"},
    {"idn-hostname", "example.com"},
    {"ipv4", "192.0.2.1"},
    {"ipv6", "2001:db8::1"},
    {"uri", "https://example.com/"},
    {"uri-reference", "x"},
    {"iri", "https://example.com/"},
    {"iri-reference", "x"},
    {"uri-template", "x"},
    {"uuid", "00000000-0000-4000-8000-000000000000"},
    {"json-pointer", "/x"},
    {"relative-json-pointer", "0"},
    {"regex", "x"},
});

std::string Repeat(std::string_view filler, size_t count) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text += filler;
  return text;
}

// Offers a string with whatever it lacks of the least length, at either end.
class Padder {
 public:
  Padder(Span span, const std::function<bool(Json)>& offer) : span_(span), offer_(offer) {}

  bool Offer(const std::string& text) const {
    const size_t length = CountCodePoints(text).value_or(SIZE_MAX);
    if (length >= span_.least) return length <= span_.most && offer_(text);
    const std::string padding = Repeat("x", span_.least - length);
    return offer_(text + padding) || offer_(padding + text);
  }

 private:
  Span span_;
  const std::function<bool(Json)>& offer_;
};

bool OfferMatches(const std::vector<std::string_view>& patterns, Span span, Validator& validator,
                  const Padder& padder) {
  for (size_t seed = 0; seed < kSamplesPerPattern; ++seed) {
    std::string joined;
    for (const std::string_view pattern : patterns) {
      // Every fourth is stretched towards the least length.
      const size_t stretch = seed % 4 == 1 ? span.least : 0;
      const std::string sample = SamplePattern(pattern, seed, stretch, validator);
      if (padder.Offer(sample)) return true;
      const std::string filler(kFillers[seed % kFillers.size()]);
      if (padder.Offer(sample + filler) || padder.Offer(filler + sample)) return true;
      joined.insert(seed % 2 == 0 ? joined.size() : 0, sample);
    }
    if (patterns.size() > 1 && padder.Offer(joined)) return true;
  }
  return false;
}

}  // namespace

std::optional<std::string_view> SampleOfFormat(std::string_view format) {
  for (const auto& [name, sample] : kFormats) {
    if (name == format) return sample;
  }
  return std::nullopt;
}

bool OfferStrings(const Nodes& shapes, Validator& validator,
                  const std::function<bool(Json)>& offer) {
  const Span span = SpanOf(shapes, Measure::kLength);
  std::vector<std::string_view> wanted;
  std::vector<std::string_view> unwanted;
  size_t listed = 0;
  for (const Node* shape : shapes) {
    if (shape->pattern) wanted.push_back(*shape->pattern);
    if (shape->excluded == nullptr) continue;
    if (shape->excluded->pattern) unwanted.push_back(*shape->excluded->pattern);
    listed += shape->excluded->values.size();
  }
  if (span.least > span.most) return true;
  if (std::ranges::find_first_of(wanted, unwanted) != wanted.end()) return true;
  // As [a-z]* does, by matching nothing at the start.
  const auto matches_all = [&](std::string_view pattern) {
    return !pattern.contains('$') && !pattern.contains("(?") && !pattern.contains("\\B") &&
           validator.Matches(pattern, "");
  };
  if (std::ranges::any_of(unwanted, matches_all)) return true;
  if (span.least > kLongest) return false;

  const Padder padder(span, offer);
  for (const Node* shape : shapes) {
    const auto sample = SampleOfFormat(shape->format);
    if (sample && offer(*sample)) return true;
  }
  if (!wanted.empty()) return OfferMatches(wanted, span, validator, padder);
  const size_t length = std::clamp<size_t>(1, span.least, span.most);
  if (offer(Repeat("x", length))) return true;
  for (size_t i = 0; i <= listed; ++i) {
    if (padder.Offer(Format("x{}", i + 1)) || padder.Offer(Format("{:x}", i))) return true;
  }
  for (const size_t size : {length, span.least, std::min(span.most, length + 300)}) {
    for (const std::string_view filler : kFillers) {
      if (offer(Repeat(filler, size))) return true;
    }
  }
  return span.most == 0;
}

}  // namespace weir::jsonschema
