// The two ways that Spark gets Weir: a Spark folder with its jars and settings, and PySpark.
#include <cstdlib>
#include <ranges>

#include "base/text.h"
#include "hub/doctor/doctor.h"
#include "io/file.h"
#include "io/process.h"

namespace weir::hub {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kExtension = "dev.weir.spark.WeirExtension";
constexpr std::chrono::seconds kPatience{60};

// weir_spark knows which versions it has a jar for. It exits with 3 if there is no PySpark.
constexpr std::string_view kPythonProbe = R"(
import importlib.util, sys
if not importlib.util.find_spec("pyspark"):
    sys.exit(3)
import pyspark, weir_spark
print(f"PySpark {pyspark.__version__} with {weir_spark.jar().name}")
)";

std::string LastLine(std::string_view text) {
  text = Trim(text);
  return std::string(text.substr(text.rfind('\n') + 1));
}

Diagnosis DiagnosePySpark() {
  constexpr int kNoPySpark = 3;
  const char* chosen = std::getenv("PYSPARK_PYTHON");
  const Result<ProcessResult> run =
      RunProcess({.arguments = {chosen != nullptr ? chosen : "python3", "-"},
                  .input = std::string(kPythonProbe),
                  .environment = {{"PYTHONSAFEPATH", "1"}},
                  .timeout = kPatience});
  if (!run || run->status == kNoPySpark) {
    return {"spark", "PySpark", Diagnosis::Status::kSkipped,
            run ? "it is not installed" : run.error().message};
  }
  if (run->status == 0) return {"spark", "PySpark", Diagnosis::Status::kOk, LastLine(run->output)};
  const bool lacks_wheel = run->errors.contains("No module named 'weir_spark'");
  return {"spark", "PySpark",
          lacks_wheel ? Diagnosis::Status::kWarning : Diagnosis::Status::kFailed,
          lacks_wheel ? "install the weir_spark wheel beside it" : LastLine(run->errors)};
}

std::string JarStartingWith(const fs::path& folder, std::string_view start) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (std::string name = entry.path().filename(); name.starts_with(start)) return name;
  }
  return "";
}

// Without its comments.
std::string SparkDefaults(const fs::path& home) {
  const char* chosen = std::getenv("SPARK_CONF_DIR");
  const fs::path folder = chosen != nullptr ? fs::path(chosen) : home / "conf";
  const std::string text = ReadFile(folder / "spark-defaults.conf").value_or("");
  std::string settings;
  for (const auto line : std::views::split(text, '\n')) {
    if (!Trim(std::string_view(line)).starts_with('#'))
      settings.append(std::string_view(line)) += '\n';
  }
  return settings;
}

// What a job can still pass to spark-submit is only a warning.
Diagnosis DiagnoseSparkHome(const fs::path& home) {
  Diagnosis result{"spark", home.string(), Diagnosis::Status::kFailed};
  constexpr std::string_view kCore = "spark-core_";
  const std::string core = JarStartingWith(home / "jars", kCore);  // spark-core_2.13-4.2.0.jar
  if (core.empty()) {
    result.detail = "SPARK_HOME has no jars/spark-core_*.jar";
    return result;
  }
  const std::string scala = core.substr(kCore.size(), core.find('-', kCore.size()) - kCore.size());
  const std::string version =
      fs::path(core).stem().string().substr(kCore.size() + scala.size() + 1);
  const std::string minor = version.substr(0, version.find('.', version.find('.') + 1));
  const std::string line = minor.starts_with("4.") && minor != "4.0" ? "4" : minor;
  const std::string wanted = Format("weir-spark-{}_{}", line, scala);
  const std::string present = JarStartingWith(home / "jars", "weir-spark-");
  if (!present.empty() && !present.starts_with(wanted)) {
    result.detail = Format("Spark {} needs {}, and has {}", version, wanted, present);
    return result;
  }
  const std::string settings = SparkDefaults(home);
  std::vector<std::string> lacking;
  if (present.empty() && !settings.contains(wanted)) lacking.push_back(wanted);
  if (JarStartingWith(home / "jars", "delta-spark").empty() && !settings.contains("delta-spark")) {
    lacking.emplace_back("Delta Lake");
  }
  for (const std::string_view needed : {kExtension, std::string_view("spark.weir.store")}) {
    if (!settings.contains(needed)) lacking.emplace_back(needed);
  }
  result.status = lacking.empty() ? Diagnosis::Status::kOk : Diagnosis::Status::kWarning;
  result.detail = lacking.empty()
                      ? Format("Spark {} loads Weir", version)
                      : Format("each job on Spark {} must bring {}", version, Join(lacking, ", "));
  return result;
}

}  // namespace

std::vector<Diagnosis> DiagnoseSpark() {
  std::vector<Diagnosis> all = {DiagnosePySpark()};
  if (const char* home = std::getenv("SPARK_HOME"); home != nullptr && *home != '\0') {
    all.push_back(DiagnoseSparkHome(home));
  }
  if (all.back().status == Diagnosis::Status::kSkipped) return all;
  const char* java_home = std::getenv("JAVA_HOME");
  const std::string java = java_home != nullptr ? Format("{}/bin/java", java_home) : "java";
  const Result<ProcessResult> run =
      RunProcess({.arguments = {java, "-version"}, .timeout = kPatience});
  all.push_back({"spark", "Java",
                 run && run->status == 0 ? Diagnosis::Status::kOk : Diagnosis::Status::kFailed,
                 run ? LastLine(run->errors) : run.error().message});
  return all;
}

}  // namespace weir::hub
