package dev.weir.spark

import org.apache.spark.sql.weir.Shim

/**
 * The Spark and Delta pairs that Weir is tested on. It subclasses their internals, so it refuses
 * any other.
 *
 * This must also run in the jar for the wrong Scala version, hence no Scala collection and no
 * WeirException: Spark answers a NoClassDefFoundError by carrying on without the extension.
 */
object Versions {
  private final val Supported =
    "Spark 3.5 with Delta 3.3 (weir-spark-3.5_2.12), Spark 4.0 with Delta 4.0 " +
      "(weir-spark-4.0_2.13) and Spark 4.2 with Delta 4.4 (weir-spark-4_2.13)"

  def checkRunning(): Unit = {
    val delta =
      try io.delta.VERSION
      catch { case _: LinkageError => "(not on the class path)" }
    check(org.apache.spark.SPARK_VERSION, delta, scala.util.Properties.versionNumberString)
  }

  def check(spark: String, delta: String, scala: String): Unit = {
    val pair = s"${minor(spark)}/${minor(delta)}/${minor(scala)}"
    if (!java.util.Arrays.asList(Shim.Pairs.split(" "): _*).contains(pair)) {
      throw new IllegalArgumentException(
        s"[WEIR_UNSUPPORTED_VERSION] ${Shim.Jar} does not run on Spark $spark with Delta $delta " +
          s"and Scala $scala. Weir supports $Supported.")
    }
  }

  /** "3.5.5-amzn-1" is 3.5. */
  private def minor(version: String): String = version.replaceFirst("^(\\d+\\.\\d+).*", "$1")
}
