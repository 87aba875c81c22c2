package dev.weir.spark.report

import java.nio.charset.StandardCharsets.UTF_8
import java.util.UUID

import org.apache.spark.sql.SparkSession

import dev.weir.spark.table.GovernedTable

/**
 * What ties a write's quarantined rows to its audit row.
 *
 * @param transaction
 *   for an idempotent write, the application and version that it is known by in the quarantine
 *   table. Every run of such a write has the same id.
 */
final case class WriteId(value: String, transaction: Option[(String, Long)])

object WriteId {
  def of(table: GovernedTable, transaction: Option[(String, Long)]): WriteId = transaction match {
    case None => WriteId(UUID.randomUUID.toString, None)
    case Some((app, version)) =>
      val key = s"weir/${table.metadata.id}/$app"
      WriteId(
        UUID.nameUUIDFromBytes(s"$key/$version".getBytes(UTF_8)).toString,
        Some(key -> version))
  }

  /** Delta's `txnAppId` and `txnVersion`, from the session. */
  def sessionTransaction(spark: SparkSession): Option[(String, Long)] = for {
    app <- spark.conf.getOption("spark.databricks.delta.write.txnAppId")
    version <- spark.conf.getOption("spark.databricks.delta.write.txnVersion")
  } yield app -> version.trim.toLong
}
