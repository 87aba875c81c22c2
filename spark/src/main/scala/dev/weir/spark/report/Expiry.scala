package dev.weir.spark.report

import java.util.concurrent.{ConcurrentHashMap, TimeUnit}

import scala.util.Try

import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.delta.weir.DeltaInternals

import dev.weir.spark.ErrorClass
import dev.weir.spark.table.GovernedTable

/** Deletes quarantined rows that are older than `weir.quarantine.days`, after a governed write. */
object Expiry {
  private val DefaultDays = 30
  private val Interval = TimeUnit.HOURS.toMillis(1)

  /** When this process last looked, for each table and retention. */
  private val lastRun = new ConcurrentHashMap[(String, Int), Long]

  /** None keeps them for ever. */
  def days(setting: Option[String]): Option[Int] = setting match {
    case None => Some(DefaultDays)
    case Some(text) if text.equalsIgnoreCase("forever") => None
    case Some(text) =>
      Try(text.toInt).toOption.filter(_ > 0).orElse {
        throw ErrorClass.InvalidSetting(
          s"${GovernedTable.RetentionProperty} must be a number of days or forever, not '$text'.")
      }
  }

  def run(spark: SparkSession, table: GovernedTable): Unit =
    days(table.property(GovernedTable.RetentionProperty)).foreach { days =>
      val now = System.currentTimeMillis()
      val cutoff = now - TimeUnit.DAYS.toMillis(days.toLong)
      val key = (table.metadata.id, days)
      if (now - lastRun.getOrDefault(key, 0L) >= Interval) {
        lastRun.put(key, now)
        val quarantine = Quarantine.of(spark, table)
        if (quarantine.exists) DeltaInternals.outsideTransaction {
          Housekeeping.in(spark)(_.sql(
            s"DELETE FROM ${quarantine.sql} WHERE failed_at < timestamp_millis($cutoff) AND ${quarantine.aboutOwner}"))
        }
      }
    }
}
