package dev.weir.spark.report

import org.apache.spark.sql.{DataFrame, SparkSession}
import org.apache.spark.sql.delta.OptimisticTransaction
import org.apache.spark.sql.delta.actions.{AddFile, SetTransaction}
import org.apache.spark.sql.types.StructType

import dev.weir.spark.table.GovernedTable

/** One write's rows in the quarantine table. Each attempt's rows replace the last attempt's. */
final class Quarantine(spark: SparkSession, owner: GovernedTable, id: WriteId) {
  private lazy val table = Quarantine.of(spark, owner)
  private var stored: Seq[AddFile] = Nil

  /** The query that finds these rows. */
  def query: String = s"SELECT * FROM ${table.sql} WHERE write_id = '${id.value}'"

  def replaceWith(rows: Option[DataFrame]): Unit =
    if (rows.isDefined || stored.nonEmpty || id.transaction.isDefined && table.exists) {
      val actions = table.commit { txn =>
        val earlier = if (stored.nonEmpty) stored else fromEarlierRun(txn)
        val added = rows.toSeq.flatMap(txn.writeFiles(_)).map {
          case file: AddFile =>
            file.copy(tags =
              Option(file.tags).getOrElse(Map.empty[String, String]) + (Quarantine.Tag -> id.value))
          case other => other
        }
        val mark = id.transaction.filter(_ => added.nonEmpty).map { case (app, version) =>
          SetTransaction(app, version, Some(System.currentTimeMillis()))
        }
        added ++ earlier.map(_.remove) ++ mark
      }
      stored = actions.collect { case file: AddFile => file }
    }

  /** What a job left that died between its quarantine and its write, and is now run again. */
  private def fromEarlierRun(txn: OptimisticTransaction): Seq[AddFile] =
    if (!id.transaction.exists { case (app, version) => txn.txnVersion(app) >= version }) Nil
    else txn.snapshot.allFiles.where(s"tags['${Quarantine.Tag}'] = '${id.value}'").collect().toSeq
}

object Quarantine {
  private val Tag = "weir.writeId"

  val Schema: StructType = StructType.fromDDL(
    "write_id STRING, `table` STRING, contract STRING, contract_version STRING, failed_at TIMESTAMP, " +
      "reasons ARRAY<STRUCT<rule: STRING, `column`: STRING>>, `row` STRING, sealed BINARY")

  def of(spark: SparkSession, owner: GovernedTable): SideTable =
    new SideTable(spark, owner, GovernedTable.QuarantineProperty, "_quarantine", Schema)
}
