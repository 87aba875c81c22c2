# shellcheck shell=bash
# The Spark and Delta pairs that Weir supports, each installed as a PySpark under .tools/spark/.

# The line of Weir's jar, PySpark's version, Delta's, and Delta's artifacts.
declare -A SPARK_PAIRS=(
  [3.5]="3.5 3.5.10 3.3.3 delta-spark_2.12 delta-storage"
  [4.0]="4.0 4.0.5 4.0.1 delta-spark_2.13 delta-storage"
  [4.2]="4 4.2.0 4.4.1 delta-spark_4.2_2.13 delta-storage delta-kernel-api delta-kernel-defaults delta-kernel-unitycatalog"
)

# install_spark NAME SPARK DELTA ARTIFACT...
install_spark() {
  local folder=$TOOLS/spark/$1 artifact
  say "installing Spark $2 and Delta $3 into .tools/spark/$1"
  rm -rf "$folder"
  quietly "spark-$1" uv pip install --python "$WEIR_ENV/bin/python" --target "$folder" \
    "pyspark==$2" "delta-spark==$3"
  for artifact in "${@:4}"; do
    quietly "delta-$1" mvn dependency:copy "-Dartifact=io.delta:$artifact:$3" \
      "-DoutputDirectory=$folder/pyspark/jars"
  done
}

need_spark() {
  local pair
  [[ -v SPARK_PAIRS[$1] ]] || die "WEIR_SPARK must be one of: ${!SPARK_PAIRS[*]}"
  read -ra pair <<<"${SPARK_PAIRS[$1]}"
  once "$TOOLS/stamps/spark-$1" "${pair[*]}" install_spark "$1" "${pair[@]:1}"
}

# enter_spark NAME: makes `import pyspark` find that pair, and `import weir_spark` the jars.
enter_spark() {
  export SPARK_HOME=$TOOLS/spark/$1/pyspark SPARK_LOCAL_IP=127.0.0.1
  export PYTHONPATH=$ROOT/build/python:$TOOLS/spark/$1 PYSPARK_PYTHON=python
}

# use_spark NAME: the same, after installing the pair and building its jar.
use_spark() {
  need_spark "$1"
  build_jar "${SPARK_PAIRS[$1]%% *}"
  stage_python
  enter_spark "$1"
}
