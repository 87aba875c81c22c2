package dev.weir.spark

import scala.util.Try

import org.apache.spark.sql.SparkSession

import dev.weir.spark.table.WeirServer

/** The session's `spark.weir.*` settings, as docs/spark.md describes them. */
final class Settings(spark: SparkSession) {
  import Settings._

  def store: Option[String] = get(Store)

  /** The server that is told of each write. */
  def reportTo: Option[String] =
    get(ReportTo).orElse(store.filter(WeirServer.isUrl)).filterNot(_.equalsIgnoreCase("none"))

  def rejectSample: Int = get(RejectSample).fold(100) { text =>
    Try(text.toInt).filter(_ >= 0).getOrElse(throw invalid(RejectSample, "a whole number"))
  }

  /** What a column tagged as tokens holds when it comes from outside a governed table. */
  def taggedInput: String = get(TaggedInput).fold("refuse") { text =>
    Seq("refuse", "clear", "tokens")
      .find(_.equalsIgnoreCase(text))
      .getOrElse(throw invalid(TaggedInput, "refuse, clear or tokens"))
  }

  // Spark copies its settings into the event log, so a secret URL belongs in the environment.
  def webhook: Option[String] = get(Webhook).orElse(sys.env.get("WEIR_ALERTS_WEBHOOK"))
  def slack: Option[String] = get(Slack).orElse(sys.env.get("WEIR_ALERTS_SLACK"))

  private def get(key: String): Option[String] =
    spark.conf.getOption(key).map(_.trim).filter(_.nonEmpty)

  private def invalid(key: String, expected: String): WeirException =
    ErrorClass.InvalidSetting(s"$key must be $expected, not '${spark.conf.get(key)}'.")
}

object Settings {
  val Store: String = "spark.weir.store"
  val ReportTo: String = "spark.weir.reportTo"
  val RejectSample: String = "spark.weir.rejectSample"
  val TaggedInput: String = "spark.weir.taggedInput"
  val Webhook: String = "spark.weir.alerts.webhook"
  val Slack: String = "spark.weir.alerts.slack"
}
